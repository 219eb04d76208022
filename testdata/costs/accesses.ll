; One loop for each way to lower an access.
; The choices are those of opt 22, and the costs come from bisecting its -small-loop-cost.

target datalayout = "e-i64:64-n32:64"

; y[i] += k * x[i]
; EXPECT saxpy on x86-64: compiler=4x2 cost[4]=9
; EXPECT saxpy on x86-64-v3: compiler=8x4 cost[8]=6
; EXPECT saxpy on skylake-avx512: compiler=8x4 cost[8]=6
; EXPECT saxpy on neoverse-n1: compiler=4x2 cost[4]=7
; EXPECT saxpy on neoverse-v2: compiler=4x4 cost[4]=7
; EXPECT saxpy on spacemit-x60: compiler=4vx1
define void @saxpy(i64 %n, float %k, ptr noalias %y, ptr noalias %x) #0 {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %x, i64 %i.06
  %0 = load float, ptr %arrayidx, align 4
  %arrayidx1 = getelementptr inbounds nuw float, ptr %y, i64 %i.06
  %1 = load float, ptr %arrayidx1, align 4
  %2 = call float @llvm.fmuladd.f32(float %k, float %0, float %1)
  store float %2, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[n - i] = a[i] + 1
; EXPECT reverse on x86-64-v3: compiler=4x4 cost[4]=7
; EXPECT reverse on neoverse-n1: compiler=2x2 cost[2]=7
define void @reverse(i64 %n, ptr noalias %o, ptr noalias %a) #0 {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.07 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw double, ptr %a, i64 %i.07
  %0 = load double, ptr %arrayidx, align 8
  %add = fadd double %0, 1.000000e+00
  %sub = sub nsw i64 %n, %i.07
  %arrayidx1 = getelementptr inbounds nuw double, ptr %o, i64 %sub
  store double %add, ptr %arrayidx1, align 8
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[i] = a[x[i]] * 2
; EXPECT gather on x86-64: compiler-vf=1
; EXPECT gather on x86-64-v3: compiler=8x1 cost[8]=27
; EXPECT gather on skylake-avx512: compiler=8x1 cost[8]=20
; EXPECT gather on neoverse-n1: compiler-vf=1
; EXPECT gather on spacemit-x60: compiler=4vx1
define void @gather(i64 %n, ptr noalias %o, ptr noalias %a, ptr noalias %x) #0 {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.07 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %x, i64 %i.07
  %0 = load i32, ptr %arrayidx, align 4
  %idxprom = sext i32 %0 to i64
  %arrayidx1 = getelementptr inbounds float, ptr %a, i64 %idxprom
  %1 = load float, ptr %arrayidx1, align 4
  %mul = fmul float %1, 2.000000e+00
  %arrayidx2 = getelementptr inbounds nuw float, ptr %o, i64 %i.07
  store float %mul, ptr %arrayidx2, align 4
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[i] = (77 * p[3i] + 150 * p[3i + 1] + 29 * p[3i + 2]) >> 8, on bytes
; EXPECT gray on x86-64-v3: compiler=32x1 cost[32]=62
; EXPECT gray on skylake-avx512: compiler=32x1 cost[32]=53
; EXPECT gray on neoverse-n1: compiler=16x1 cost[16]=20
define void @gray(i64 %n, ptr noalias %o, ptr noalias %p) #0 {
entry:
  %cmp22 = icmp sgt i64 %n, 0
  br i1 %cmp22, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.023 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %mul = mul nuw nsw i64 %i.023, 3
  %arrayidx = getelementptr inbounds nuw i8, ptr %p, i64 %mul
  %0 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %0 to i16
  %mul1 = mul nuw nsw i16 %conv, 77
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 1
  %1 = load i8, ptr %arrayidx3, align 1
  %conv4 = zext i8 %1 to i16
  %mul5 = mul nuw i16 %conv4, 150
  %add6 = add nuw i16 %mul5, %mul1
  %arrayidx9 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 2
  %2 = load i8, ptr %arrayidx9, align 1
  %conv10 = zext i8 %2 to i16
  %mul11 = mul nuw nsw i16 %conv10, 29
  %add12 = add nuw i16 %add6, %mul11
  %shr = lshr i16 %add12, 8
  %conv13 = trunc nuw i16 %shr to i8
  %arrayidx14 = getelementptr inbounds nuw i8, ptr %o, i64 %i.023
  store i8 %conv13, ptr %arrayidx14, align 1
  %inc = add nuw nsw i64 %i.023, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[2i] = a[i]; o[2i + 1] = b[i]
; EXPECT zip on x86-64-v3: compiler=16x2 cost[16]=11
; EXPECT zip on neoverse-n1: compiler=8x2 cost[8]=7
define void @zip(i64 %n, ptr noalias %o, ptr noalias %a, ptr noalias %b) #0 {
entry:
  %cmp11 = icmp sgt i64 %n, 0
  br i1 %cmp11, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.012 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i16, ptr %a, i64 %i.012
  %0 = load i16, ptr %arrayidx, align 2
  %arrayidx1.idx = shl nuw nsw i64 %i.012, 2
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %o, i64 %arrayidx1.idx
  store i16 %0, ptr %arrayidx1, align 2
  %arrayidx2 = getelementptr inbounds nuw i16, ptr %b, i64 %i.012
  %1 = load i16, ptr %arrayidx2, align 2
  %arrayidx4 = getelementptr inbounds nuw i8, ptr %arrayidx1, i64 2
  store i16 %1, ptr %arrayidx4, align 2
  %inc = add nuw nsw i64 %i.012, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[i] = a[64i] + 1
; EXPECT column on x86-64: compiler=4x2 cost[4]=16
; EXPECT column on x86-64-v3: compiler=8x1 cost[8]=27
; EXPECT column on neoverse-n1: compiler-vf=1
define void @column(i64 %n, ptr noalias %o, ptr noalias %a) #0 {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx.idx = shl nsw i64 %i.06, 8
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %arrayidx.idx
  %0 = load float, ptr %arrayidx, align 4
  %add = fadd float %0, 1.000000e+00
  %arrayidx1 = getelementptr inbounds nuw float, ptr %o, i64 %i.06
  store float %add, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; o[i] = a[i] * (*k + 3), where all may overlap
; EXPECT scale on x86-64-v3: compiler=8x4 cost[8]=8
; EXPECT scale on neoverse-n1: compiler=4x2 cost[4]=5
define void @scale(i64 %n, ptr %o, ptr %a, ptr %k) #0 {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.06
  %0 = load i32, ptr %arrayidx, align 4
  %1 = load i32, ptr %k, align 4
  %add = add nsw i32 %1, 3
  %mul = mul nsw i32 %add, %0
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %o, i64 %i.06
  store i32 %mul, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

declare float @llvm.fmuladd.f32(float, float, float)

attributes #0 = { mustprogress "min-legal-vector-width"="0" }
