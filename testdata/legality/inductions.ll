; A second counter with a variable step, used after the loop.
; EXPECT invariant_step#1: verdict=legal checks=0 inductions=2
define i32 @invariant_step(ptr %b, i32 %step, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %j, ptr %out
  %j.next = add i32 %j, %step
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %j.next
}

; A pointer that walks down.
; EXPECT pointer#1: verdict=legal checks=0 inductions=2 patterns=reverse
define void @pointer(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ %a, %entry ], [ %p.next, %loop ]
  store i16 0, ptr %p
  %p.next = getelementptr inbounds i16, ptr %p, i64 -1
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Lanes may multiply where the loop adds.
; EXPECT loose_ramp#1: verdict=legal checks=0 inductions=2
define void @loose_ramp(ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi float [ 0.0, %entry ], [ %r.next, %loop ]
  %out = getelementptr inbounds float, ptr %b, i64 %i
  store float %r, ptr %out
  %r.next = fadd reassoc float %r, 0.5
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Without reassoc they may not.
; EXPECT strict_ramp#1: verdict=illegal code=float-order
define void @strict_ramp(ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi float [ 0.0, %entry ], [ %r.next, %loop ]
  %out = getelementptr inbounds float, ptr %b, i64 %i
  store float %r, ptr %out
  %r.next = fadd float %r, 0.5
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; An induction as long as it fits in 16 bits.
; EXPECT through_casts#1: verdict=legal check-kinds=no-wrap inductions=2
define void @through_casts(ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %low = trunc i32 %j to i16
  %back = sext i16 %low to i32
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %back, ptr %out
  %j.next = add i32 %back, 3
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Constants give an exact count.
; EXPECT fixed_count#1: verdict=legal checks=0 trip-count=100
define void @fixed_count(ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A mask bounds the count.
; EXPECT ranged_count#1: verdict=legal checks=0 max-trip-count=16 trip-count=none
define void @ranged_count(ptr %b, i64 %m) {
entry:
  %low = and i64 %m, 15
  %count = add i64 %low, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Horner's rule mixes two operations.
; EXPECT polynomial#1: verdict=illegal code=carried-value
define i32 @polynomial(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 0, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %scaled = mul i32 %r, 31
  %r.next = add i32 %scaled, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}
