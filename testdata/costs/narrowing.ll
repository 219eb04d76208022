; C promotes bytes to int. LLVM undoes that only where scalar bytes are no native type.

target datalayout = "e-i64:64-n32:64"

; o[i] = (a[i] * b[i]) >> 8, on bytes. On Neon the extensions merge into two umull, and then come two
; shifts; LLVM does not charge for the last narrowing. The two loads, the store, the counter and its test cost 1 each.
; EXPECT high_product on neoverse-n1: compiler=16x2 cost[16]=9
define void @high_product(i64 %n, ptr noalias %o, ptr noalias %a, ptr noalias %b) #0 {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at.a = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %at.a, align 1
  %at.b = getelementptr inbounds i8, ptr %b, i64 %i
  %y = load i8, ptr %at.b, align 1
  %wide.x = zext i8 %x to i32
  %wide.y = zext i8 %y to i32
  %product = mul nuw nsw i32 %wide.x, %wide.y
  %high = lshr i32 %product, 8
  %byte = trunc i32 %high to i8
  %to = getelementptr inbounds i8, ptr %o, i64 %i
  store i8 %byte, ptr %to, align 1
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

attributes #0 = { mustprogress "min-legal-vector-width"="0" }
