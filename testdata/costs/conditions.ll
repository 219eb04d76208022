; Conditional code: masks, branches per lane, blends and safe divisors.
; The choices are those of opt 22, and the costs come from bisecting its -small-loop-cost.

target datalayout = "e-i64:64-n32:64"

; if (a[i] > 3) o[i] = a[i] * 5 + 1
; EXPECT store_if on x86-64: compiler=4x2 cost[4]=14
; EXPECT store_if on x86-64-v3: compiler=8x4 cost[8]=17
; EXPECT store_if on skylake-avx512: compiler=8x4 cost[8]=7
; EXPECT store_if on neoverse-n1: compiler=4x1 cost[4]=24
; EXPECT store_if on neoverse-v2: compiler=4vx4
define void @store_if(i64 %n, ptr noalias %o, ptr noalias %a) #0 {
entry:
  %cmp9 = icmp sgt i64 %n, 0
  br i1 %cmp9, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.010 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.010
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp sgt i32 %0, 3
  br i1 %cmp1, label %if.then, label %for.inc

if.then:
  %mul = mul nuw nsw i32 %0, 5
  %add = add nuw nsw i32 %mul, 1
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %o, i64 %i.010
  store i32 %add, ptr %arrayidx3, align 4
  br label %for.inc

for.inc:
  %inc = add nuw nsw i64 %i.010, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[i] = c[i] ? a[i] : 0
; EXPECT load_if on x86-64: compiler-vf=1
; EXPECT load_if on x86-64-v3: compiler=8x4 cost[8]=9
; EXPECT load_if on neoverse-n1: compiler-vf=1
; EXPECT load_if on neoverse-v2: compiler=4vx4
define void @load_if(i64 %n, ptr noalias %o, ptr noalias %a, ptr noalias %c) #0 {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.08 = phi i64 [ %inc, %cond.end ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %c, i64 %i.08
  %0 = load i32, ptr %arrayidx, align 4
  %tobool.not = icmp eq i32 %0, 0
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:
  %arrayidx1 = getelementptr inbounds nuw float, ptr %a, i64 %i.08
  %1 = load float, ptr %arrayidx1, align 4
  br label %cond.end

cond.end:
  %cond = phi float [ %1, %cond.true ], [ 0.000000e+00, %for.body ]
  %arrayidx2 = getelementptr inbounds nuw float, ptr %o, i64 %i.08
  store float %cond, ptr %arrayidx2, align 4
  %inc = add nuw nsw i64 %i.08, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; x = a[i]; o[i] = b[i] ? x / b[i] : 0
; EXPECT divide_if on x86-64-v3: compiler=8x1 cost[8]=27
; EXPECT divide_if on neoverse-v2: compiler=4vx4
; EXPECT divide_if on spacemit-x60: compiler=4vx1
define void @divide_if(i64 %n, ptr noalias %o, ptr noalias %a, ptr noalias %b) #0 {
entry:
  %cmp10 = icmp sgt i64 %n, 0
  br i1 %cmp10, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.011 = phi i64 [ %inc, %cond.end ], [ 0, %entry ]
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %b, i64 %i.011
  %0 = load i32, ptr %arrayidx1, align 4
  %tobool.not = icmp eq i32 %0, 0
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.011
  %1 = load i32, ptr %arrayidx, align 4
  %div = sdiv i32 %1, %0
  br label %cond.end

cond.end:
  %cond = phi i32 [ %div, %cond.true ], [ 0, %for.body ]
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %o, i64 %i.011
  store i32 %cond, ptr %arrayidx3, align 4
  %inc = add nuw nsw i64 %i.011, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; switch (a[i]) with three cases that update o[i]
; EXPECT cases on x86-64-v3: compiler-vf=1
; EXPECT cases on skylake-avx512: compiler=8x1 cost[8]=13
define void @cases(i64 %n, ptr noalias %o, ptr noalias %a) #0 {
entry:
  %cmp13 = icmp sgt i64 %n, 0
  br i1 %cmp13, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.014 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.014
  %0 = load i32, ptr %arrayidx, align 4
  switch i32 %0, label %for.inc [
    i32 1, label %sw.bb
    i32 7, label %sw.bb2
    i32 20, label %sw.bb4
  ]

sw.bb:
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %o, i64 %i.014
  store i32 5, ptr %arrayidx1, align 4
  br label %for.inc

sw.bb2:
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %o, i64 %i.014
  %1 = load i32, ptr %arrayidx3, align 4
  %add = add nsw i32 %1, 9
  store i32 %add, ptr %arrayidx3, align 4
  br label %for.inc

sw.bb4:
  %arrayidx5 = getelementptr inbounds nuw i32, ptr %o, i64 %i.014
  %2 = load i32, ptr %arrayidx5, align 4
  %mul = mul nsw i32 %2, 3
  store i32 %mul, ptr %arrayidx5, align 4
  br label %for.inc

for.inc:
  %inc = add nuw nsw i64 %i.014, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

attributes #0 = { mustprogress "min-legal-vector-width"="0" }
