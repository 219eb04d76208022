; Reductions, recurrences and inductions that are used as values.
; The choices are those of opt 22, and the costs come from bisecting its -small-loop-cost.

target datalayout = "e-i64:64-n32:64"

; s += a[i]
; EXPECT sum on x86-64-v3: compiler=8x4
; EXPECT sum on neoverse-n1: compiler=4x2
; EXPECT sum on spacemit-x60: compiler=4vx1
define void @sum(i64 %n, ptr noalias %r, ptr noalias %a) #0 {
entry:
  %cmp4 = icmp sgt i64 %n, 0
  br i1 %cmp4, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %s.0.lcssa = phi i32 [ 0, %entry ], [ %add, %for.body ]
  store i32 %s.0.lcssa, ptr %r, align 4
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %s.05 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.06
  %0 = load i32, ptr %arrayidx, align 4
  %add = add nsw i32 %0, %s.05
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; s += a[i], in strict floating point
; EXPECT strict_sum on x86-64-v3: compiler-vf=1
; EXPECT strict_sum on neoverse-n1: compiler=4x2
; EXPECT strict_sum on neoverse-v2: compiler=4vx4
define void @strict_sum(i64 %n, ptr noalias %r, ptr noalias %a) #0 {
entry:
  %cmp4 = icmp sgt i64 %n, 0
  br i1 %cmp4, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %s.0.lcssa = phi float [ 0.000000e+00, %entry ], [ %add, %for.body ]
  store float %s.0.lcssa, ptr %r, align 4
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %s.05 = phi float [ %add, %for.body ], [ 0.000000e+00, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.06
  %0 = load float, ptr %arrayidx, align 4
  %add = fadd float %s.05, %0
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; s += a[i] * b[i], from signed bytes
; EXPECT dot_bytes on x86-64-v3: compiler=8x4
; EXPECT dot_bytes on neoverse-n1: compiler=16x2
define void @dot_bytes(i64 %n, ptr noalias %r, ptr noalias %a, ptr noalias %b) #0 {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %s.0.lcssa = phi i32 [ 0, %entry ], [ %add, %for.body ]
  store i32 %s.0.lcssa, ptr %r, align 4
  ret void

for.body:
  %i.09 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %s.08 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.09
  %0 = load i8, ptr %arrayidx, align 1
  %conv = sext i8 %0 to i32
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %b, i64 %i.09
  %1 = load i8, ptr %arrayidx1, align 1
  %conv2 = sext i8 %1 to i32
  %mul = mul nsw i32 %conv2, %conv
  %add = add nsw i32 %mul, %s.08
  %inc = add nuw nsw i64 %i.09, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; if (a[i] < 0) found = 1
; EXPECT any_negative on x86-64-v3: compiler=8x4
; EXPECT any_negative on neoverse-n1: compiler=4x2
define void @any_negative(i64 %n, ptr noalias %r, ptr noalias %a) #0 {
entry:
  %cmp4 = icmp sgt i64 %n, 0
  br i1 %cmp4, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %f.0.lcssa = phi i32 [ 0, %entry ], [ %spec.select, %for.body ]
  store i32 %f.0.lcssa, ptr %r, align 4
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %f.05 = phi i32 [ %spec.select, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.06
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp slt i32 %0, 0
  %spec.select = select i1 %cmp1, i32 1, i32 %f.05
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[i] = a[i] - previous; previous = a[i]
; EXPECT delta on x86-64-v3: compiler=8x4 cost[8]=7
; EXPECT delta on neoverse-n1: compiler=4x2 cost[4]=6
define void @delta(i64 %n, ptr noalias %o, ptr noalias %a) #0 {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %p.08 = phi i32 [ %0, %for.body ], [ 0, %entry ]
  %i.07 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.07
  %0 = load i32, ptr %arrayidx, align 4
  %sub = sub nsw i32 %0, %p.08
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %o, i64 %i.07
  store i32 %sub, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[i] = i * i
; EXPECT squares on x86-64-v3: compiler=8x4 cost[8]=8
; EXPECT squares on neoverse-n1: compiler=4x2 cost[4]=5
define void @squares(i64 %n, ptr noalias %o) #0 {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.07 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %conv = trunc i64 %i.07 to i32
  %mul = mul nsw i32 %conv, %conv
  %arrayidx = getelementptr inbounds nuw i32, ptr %o, i64 %i.07
  store i32 %mul, ptr %arrayidx, align 4
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

attributes #0 = { mustprogress "min-legal-vector-width"="0" }
