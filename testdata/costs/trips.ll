; Known trip counts, dependences, size and hints.
; The choices are those of opt 22, and the costs come from bisecting its -small-loop-cost.

target datalayout = "e-i64:64-n32:64"

; seven iterations
; EXPECT seven on x86-64-v3: compiler=8x1
; EXPECT seven on skylake-avx512: compiler=8x1
; EXPECT seven on neoverse-n1: compiler-vf=1
; EXPECT seven on neoverse-v2: compiler=4vx1
define void @seven(ptr noalias %o, ptr noalias %a) #0 {
entry:
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %indvars.iv = phi i64 [ 0, %entry ], [ %indvars.iv.next, %for.body ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %indvars.iv
  %0 = load i32, ptr %arrayidx, align 4
  %mul = mul nsw i32 %0, 3
  %add = add nsw i32 %mul, 1
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %o, i64 %indvars.iv
  store i32 %add, ptr %arrayidx2, align 4
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, 7
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !0
}

; eight iterations
; EXPECT eight on x86-64-v3: compiler=8x1
; EXPECT eight on neoverse-n1: compiler=8x1
define void @eight(ptr noalias %o, ptr noalias %a) #0 {
entry:
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %indvars.iv = phi i64 [ 0, %entry ], [ %indvars.iv.next, %for.body ]
  %arrayidx = getelementptr inbounds nuw i16, ptr %a, i64 %indvars.iv
  %0 = load i16, ptr %arrayidx, align 2
  %mul = mul i16 %0, 3
  %add = add i16 %mul, 1
  %arrayidx3 = getelementptr inbounds nuw i16, ptr %o, i64 %indvars.iv
  store i16 %add, ptr %arrayidx3, align 2
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, 8
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !1
}

; 200 iterations on bytes
; EXPECT two_hundred on x86-64-v3: compiler=32x2
; EXPECT two_hundred on neoverse-n1: compiler=16x2
define void @two_hundred(ptr noalias %o, ptr noalias %a) #0 {
entry:
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %indvars.iv = phi i64 [ 0, %entry ], [ %indvars.iv.next, %for.body ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %indvars.iv
  %0 = load i8, ptr %arrayidx, align 1
  %1 = xor i8 %0, 5
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %o, i64 %indvars.iv
  store i8 %1, ptr %arrayidx3, align 1
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, 200
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; a[i + 4] = a[i] + 1
; EXPECT distance_4 on x86-64-v3: compiler=4x1
; EXPECT distance_4 on neoverse-n1: compiler=4x1
define void @distance_4(i64 %n, ptr %a) #0 {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.08 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.08
  %0 = load i32, ptr %arrayidx, align 4
  %add = add nsw i32 %0, 1
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 16
  store i32 %add, ptr %arrayidx2, align 4
  %inc = add nuw nsw i64 %i.08, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[i] = a[i] + 1, under optsize
; EXPECT for_size on x86-64-v3: compiler=8x1
; EXPECT for_size on skylake-avx512: compiler=8x1
; EXPECT for_size on neoverse-n1: compiler-vf=1
; EXPECT for_size on neoverse-v2: compiler=4vx1
define void @for_size(i64 %n, ptr noalias %o, ptr noalias %a) optsize #0 {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.06
  %0 = load float, ptr %arrayidx, align 4
  %add = fadd float %0, 1.000000e+00
  %arrayidx1 = getelementptr inbounds nuw float, ptr %o, i64 %i.06
  store float %add, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; vectorize_width(16) interleave_count(2)
; EXPECT hinted on x86-64-v3: compiler=16x2
; EXPECT hinted on neoverse-n1: compiler=16x2
define void @hinted(i64 %n, ptr noalias %o, ptr noalias %a) #0 {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.06
  %0 = load float, ptr %arrayidx, align 4
  %add = fadd float %0, 1.000000e+00
  %arrayidx1 = getelementptr inbounds nuw float, ptr %o, i64 %i.06
  store float %add, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !2
}

; vectorize(disable)
; EXPECT disabled on x86-64-v3: compiler-vf=1
define void @disabled(i64 %n, ptr noalias %o, ptr noalias %a) #0 {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.06
  %0 = load float, ptr %arrayidx, align 4
  %add = fadd float %0, 1.000000e+00
  %arrayidx1 = getelementptr inbounds nuw float, ptr %o, i64 %i.06
  store float %add, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !3
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}
!2 = distinct !{!2, !{!"llvm.loop.vectorize.width", i32 16}, !{!"llvm.loop.vectorize.scalable.enable", i1 false}, !{!"llvm.loop.interleave.count", i32 2}, !{!"llvm.loop.vectorize.enable", i1 true}}
!3 = distinct !{!3, !{!"llvm.loop.vectorize.width", i32 1}}

attributes #0 = { mustprogress "min-legal-vector-width"="0" }
