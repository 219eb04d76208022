; Calls: an intrinsic, a library's vector function, or one call per lane, each of which LLVM prices at 10.

target datalayout = "e-i64:64-n32:64"

; o[i] = sinf(a[i]). Beside the call there are a load, a store, the counter and its test, at 1 each.
; EXPECT wave on x86-64-v3: cost[1]=14
; EXPECT wave on x86-64-v3 with veclib=libmvec: compiler-vf=8 cost[8]=14
define void @wave(i64 %n, ptr noalias %o, ptr noalias %a) #0 {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %from, align 4
  %sine = call float @llvm.sin.f32(float %x)
  %to = getelementptr inbounds float, ptr %o, i64 %i
  store float %sine, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

; o[i] = twice(a[i]), which has a variant of 8 lanes.
; EXPECT variant on x86-64-v3: compiler-vf=8 cost[8]=14
define void @variant(i64 %n, ptr noalias %o, ptr noalias %a) #0 {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %from, align 4
  %y = call float @twice(float %x) #1
  %to = getelementptr inbounds float, ptr %o, i64 %i
  store float %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

declare float @llvm.sin.f32(float)
declare float @twice(float) speculatable nounwind willreturn memory(none)
declare <8 x float> @twice8(<8 x float>)

attributes #0 = { mustprogress "min-legal-vector-width"="0" }
attributes #1 = { "vector-function-abi-variant"="_ZGV_LLVM_N8v_twice(twice8)" }
