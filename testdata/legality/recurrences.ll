; Two delayed copies of a load.
; EXPECT second_order#1: verdict=legal checks=0 recurrences=2
define void @second_order(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %x, %loop ]
  %older = phi i32 [ 0, %entry ], [ %old, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %d = sub i32 %x, %older
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %d, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The multiplication waits for the load.
; EXPECT sinks#1: verdict=legal checks=0 recurrences=1
define void @sinks(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %x, %loop ]
  %twice = mul i32 %old, 2
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %d = sub i32 %x, %twice
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %d, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The store would have to pass the load.
; EXPECT stored_first#1: verdict=unsupported code=recurrence-order
define void @stored_first(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %x, %loop ]
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %old, ptr %out
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Each index comes from the load before.
; EXPECT chases#1: verdict=illegal code=carried-value
define i64 @chases(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = phi i64 [ 0, %entry ], [ %x, %loop ]
  %x.p = getelementptr inbounds i64, ptr %a, i64 %k
  %x = load i64, ptr %x.p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %x
}
