; Neighbours in one array share a check.
; EXPECT may_overlap#1: verdict=legal checks=1 check-kinds=overlap
define void @may_overlap(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p
  %j = add nsw i64 %i, 1
  %y.p = getelementptr inbounds i32, ptr %a, i64 %j
  %y = load i32, ptr %y.p
  %s = add i32 %x, %y
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %s, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; An int is not a float.
; EXPECT distinct_types#1: verdict=legal checks=0
define void @distinct_types(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p, !tbaa !3
  %y = sitofp i32 %x to float
  %out = getelementptr inbounds float, ptr %b, i64 %i
  store float %y, ptr %out, !tbaa !4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Scopes, as from inlining restrict.
; EXPECT scoped#1: verdict=legal checks=0
define void @scoped(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x.p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.p, !alias.scope !7
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %x, ptr %out, !noalias !7
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The table has no bounds to check.
; EXPECT lookup#1: verdict=unsupported code=unbounded-address
define void @lookup(ptr %a, ptr %b, ptr %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k.p = getelementptr inbounds i64, ptr %a, i64 %i
  %k = load i64, ptr %k.p
  %x.p = getelementptr inbounds i32, ptr %b, i64 %k
  %x = load i32, ptr %x.p
  %out = getelementptr inbounds i32, ptr %c, i64 %i
  store i32 %x, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The metadata vouches for it.
; EXPECT declared_parallel#1: verdict=legal checks=0
define void @declared_parallel(ptr %a, ptr %b, ptr %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k.p = getelementptr inbounds i64, ptr %a, i64 %i
  %k = load i64, ptr %k.p, !llvm.access.group !8
  %x.p = getelementptr inbounds i32, ptr %b, i64 %k
  %x = load i32, ptr %x.p, !llvm.access.group !8
  %out = getelementptr inbounds i32, ptr %c, i64 %i
  store i32 %x, ptr %out, !llvm.access.group !8
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !9
exit:
  ret void
}

; Each choice gets a check.
; EXPECT forked#1: verdict=legal checks=2
define void @forked(ptr %a, ptr %b, ptr %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %odd = trunc i64 %i to i1
  %from = select i1 %odd, ptr %a, ptr %c
  %x.p = getelementptr inbounds i32, ptr %from, i64 %i
  %x = load i32, ptr %x.p
  %out = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %x, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = !{!"types"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
!8 = distinct !{}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.parallel_accesses", !8}

; Each choice has a range to check.
; EXPECT forks_strided#1: verdict=legal checks=2 check-kinds=overlap
define void @forks_strided(ptr %a, ptr %b, ptr noalias %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %c.p = getelementptr inbounds i1, ptr %c, i64 %i
  %which = load i1, ptr %c.p
  %j = mul i64 %i, 3
  %from = select i1 %which, i64 %i, i64 %j
  %x.p = getelementptr inbounds i32, ptr %b, i64 %from
  %x = load i32, ptr %x.p
  %out = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 1000
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The choice not taken may run out of the address space.
; EXPECT forks_strided_far#1: verdict=unsupported code=unbounded-address
define void @forks_strided_far(ptr %a, ptr %b, ptr noalias %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %c.p = getelementptr inbounds i1, ptr %c, i64 %i
  %which = load i1, ptr %c.p
  %j = mul i64 %i, 3
  %from = select i1 %which, i64 %i, i64 %j
  %x.p = getelementptr inbounds i32, ptr %b, i64 %from
  %x = load i32, ptr %x.p
  %out = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The choice is made in 32 bits.
; EXPECT forks_extended#1: verdict=legal checks=2 check-kinds=overlap
define void @forks_extended(ptr %a, ptr %b, ptr noalias %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %c.p = getelementptr inbounds i1, ptr %c, i64 %i
  %which = load i1, ptr %c.p
  %short = trunc i64 %i to i32
  %k = select i1 %which, i32 %short, i32 0
  %from = zext i32 %k to i64
  %x.p = getelementptr inbounds i32, ptr %b, i64 %from
  %x = load i32, ptr %x.p
  %out = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %out
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 1000
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
