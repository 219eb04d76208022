; A plain add.
; EXPECT fold_add#1: verdict=legal checks=0 reductions=add
define i32 @fold_add(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 1, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = add i32 %r, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; A plain sub.
; EXPECT fold_sub#1: verdict=legal checks=0 reductions=sub
define i32 @fold_sub(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 1, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = sub i32 %r, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; A plain mul.
; EXPECT fold_mul#1: verdict=legal checks=0 reductions=mul
define i32 @fold_mul(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 1, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = mul i32 %r, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; A plain and.
; EXPECT fold_and#1: verdict=legal checks=0 reductions=and
define i32 @fold_and(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 1, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = and i32 %r, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; A plain or.
; EXPECT fold_or#1: verdict=legal checks=0 reductions=or
define i32 @fold_or(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 1, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = or i32 %r, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; A plain xor.
; EXPECT fold_xor#1: verdict=legal checks=0 reductions=xor
define i32 @fold_xor(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 1, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = xor i32 %r, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; The smin intrinsic.
; EXPECT fold_smin#1: verdict=legal checks=0 reductions=smin
define i32 @fold_smin(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 7, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = call i32 @llvm.smin.i32(i32 %r, i32 %x)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; The smax intrinsic.
; EXPECT fold_smax#1: verdict=legal checks=0 reductions=smax
define i32 @fold_smax(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 7, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = call i32 @llvm.smax.i32(i32 %r, i32 %x)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; The umin intrinsic.
; EXPECT fold_umin#1: verdict=legal checks=0 reductions=umin
define i32 @fold_umin(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 7, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = call i32 @llvm.umin.i32(i32 %r, i32 %x)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; The umax intrinsic.
; EXPECT fold_umax#1: verdict=legal checks=0 reductions=umax
define i32 @fold_umax(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 7, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = call i32 @llvm.umax.i32(i32 %r, i32 %x)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; x - r changes the sign of r in every iteration.
; EXPECT alternating#1: verdict=illegal code=carried-value
define i32 @alternating(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 0, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = sub i32 %x, %r
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; An update under a branch.
; EXPECT sum_if#1: verdict=legal checks=0 reductions=add
define i32 @sum_if(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %r = phi i32 [ 0, %entry ], [ %r.next, %join ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %then, label %join
then:
  %sum = add i32 %r, %x
  br label %join
join:
  %r.next = phi i32 [ %sum, %then ], [ %r, %loop ]
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; Only the low byte survives each iteration and the loop.
; EXPECT narrowed#1: verdict=legal checks=0 reductions=add
define i32 @narrowed(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 0, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %sum = add i32 %r, %x
  %r.next = and i32 %sum, 255
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; The last carry is part of the result.
; EXPECT narrowed_but_wide#1: verdict=unsupported code=reduction-form
define i32 @narrowed_but_wide(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 0, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %low = and i32 %r, 255
  %r.next = add i32 %low, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; The store moves after the loop.
; EXPECT stored#1: verdict=legal checks=0 reductions=add
define void @stored(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 0, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = add i32 %r, %x
  store i32 %r.next, ptr %b
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Every partial sum is seen.
; EXPECT prefix_sum#1: verdict=illegal code=partial-result
define void @prefix_sum(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 0, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %r.next = add i32 %r, %x
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %r.next, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A flag.
; EXPECT any_negative#1: verdict=legal checks=0 reductions=any-of
define i32 @any_negative(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 0, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %c = icmp slt i32 %x, 0
  %r.next = select i1 %c, i32 1, i32 %r
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; The last position.
; EXPECT last_negative#1: verdict=legal checks=0 reductions=find-last
define i64 @last_negative(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i64 [ -1, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %c = icmp slt i32 %x, 0
  %r.next = select i1 %c, i64 %i, i64 %r
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %r.next
}

; The last position on the way down is the first.
; EXPECT first_negative#1: verdict=legal checks=0 reductions=find-first
define i64 @first_negative(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i64 [ -1, %entry ], [ %r.next, %loop ]
  %down = sub nsw i64 999, %i
  %x.p = getelementptr inbounds i32, ptr %a, i64 %down
  %x = load i32, ptr %x.p
  %c = icmp slt i32 %x, 0
  %r.next = select i1 %c, i64 %down, i64 %r
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 1000
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %r.next
}

; Values have no order, so each lane keeps the iteration in which it chose.
; EXPECT last_negative_value#1: verdict=legal checks=0 reductions=find-last
define i32 @last_negative_value(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 0, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %c = icmp slt i32 %x, 0
  %r.next = select i1 %c, i32 %x, i32 %r
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %r.next
}

; The sum overflows at first and then comes back in range, so its nsw does not make it fall steadily: it is
; searched as any value is.
; EXPECT overflowing_position#1: verdict=legal reductions=find-last
define i8 @overflowing_position(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 40, %entry ], [ %next, %loop ]
  %r = phi i8 [ 0, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i8 %i
  %x = load i32, ptr %x.p
  %c = icmp slt i32 %x, 0
  %position = add nsw i8 %i, 100
  %r.next = select i1 %c, i8 %position, i8 %r
  %next = add nsw i8 %i, -1
  %done = icmp eq i8 %next, -120
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %r.next
}

; A minimum and its position.
; EXPECT argmin#1: verdict=legal checks=0 reductions=smin,argmin
define i64 @argmin(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i32 [ 100, %entry ], [ %r.next, %loop ]
  %at = phi i64 [ 0, %entry ], [ %at.next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %c = icmp slt i32 %x, %r
  %r.next = call i32 @llvm.smin.i32(i32 %r, i32 %x)
  %at.next = select i1 %c, i64 %i, i64 %at
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %at.next
}

declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
declare i32 @llvm.umax.i32(i32, i32)

; The counter may start at the least value, so a mask tells which lanes have chosen.
; EXPECT last_negative_from#1: verdict=legal checks=0 reductions=find-last
define i64 @last_negative_from(ptr %a, i64 %first, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  %r = phi i64 [ -1, %entry ], [ %r.next, %loop ]
  %x.p = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %x.p
  %negative = icmp slt i8 %x, 0
  %r.next = select i1 %negative, i64 %i, i64 %r
  %next = add nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %r.next
}
