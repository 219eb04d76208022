; ModuleID = '../kernels/mixed.c'
source_filename = "../kernels/mixed.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @scale_f64(i64 noundef %0, double* noalias nocapture noundef writeonly %1, double* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %12, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds double, double* %2, i64 %7
  %9 = load double, double* %8, align 8, !tbaa !5
  %10 = fmul double %9, 1.500000e+00
  %11 = getelementptr inbounds double, double* %1, i64 %7
  store double %10, double* %11, align 8, !tbaa !5
  %12 = add nuw nsw i64 %7, 1
  %13 = icmp eq i64 %12, %0
  br i1 %13, label %5, label %6, !llvm.loop !9
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @add_may_alias(i64 noundef %0, i32* nocapture noundef writeonly %1, i32* nocapture noundef readonly %2, i32* nocapture noundef readonly %3) local_unnamed_addr #0 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %7, label %6

6:                                                ; preds = %7, %4
  ret void

7:                                                ; preds = %4, %7
  %8 = phi i64 [ %17, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds i32, i32* %2, i64 %8
  %10 = load i32, i32* %9, align 4, !tbaa !11
  %11 = ashr i32 %10, 1
  %12 = getelementptr inbounds i32, i32* %3, i64 %8
  %13 = load i32, i32* %12, align 4, !tbaa !11
  %14 = ashr i32 %13, 1
  %15 = add nsw i32 %14, %11
  %16 = getelementptr inbounds i32, i32* %1, i64 %8
  store i32 %15, i32* %16, align 4, !tbaa !11
  %17 = add nuw nsw i64 %8, 1
  %18 = icmp eq i64 %17, %0
  br i1 %18, label %6, label %7, !llvm.loop !13
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @xor_bytes(i64 noundef %0, i8* noalias nocapture noundef writeonly %1, i8* noalias nocapture noundef readonly %2, i8* noalias nocapture noundef readonly %3) local_unnamed_addr #0 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %7, label %6

6:                                                ; preds = %7, %4
  ret void

7:                                                ; preds = %4, %7
  %8 = phi i64 [ %15, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds i8, i8* %2, i64 %8
  %10 = load i8, i8* %9, align 1, !tbaa !14
  %11 = getelementptr inbounds i8, i8* %3, i64 %8
  %12 = load i8, i8* %11, align 1, !tbaa !14
  %13 = xor i8 %12, %10
  %14 = getelementptr inbounds i8, i8* %1, i64 %8
  store i8 %13, i8* %14, align 1, !tbaa !14
  %15 = add nuw nsw i64 %8, 1
  %16 = icmp eq i64 %15, %0
  br i1 %16, label %6, label %7, !llvm.loop !15
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @average_u8(i64 noundef %0, i8* noalias nocapture noundef writeonly %1, i8* noalias nocapture noundef readonly %2, i8* noalias nocapture noundef readonly %3) local_unnamed_addr #0 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %7, label %6

6:                                                ; preds = %7, %4
  ret void

7:                                                ; preds = %4, %7
  %8 = phi i64 [ %20, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds i8, i8* %2, i64 %8
  %10 = load i8, i8* %9, align 1, !tbaa !14
  %11 = zext i8 %10 to i16
  %12 = getelementptr inbounds i8, i8* %3, i64 %8
  %13 = load i8, i8* %12, align 1, !tbaa !14
  %14 = zext i8 %13 to i16
  %15 = add nuw nsw i16 %11, 1
  %16 = add nuw nsw i16 %15, %14
  %17 = lshr i16 %16, 1
  %18 = trunc i16 %17 to i8
  %19 = getelementptr inbounds i8, i8* %1, i64 %8
  store i8 %18, i8* %19, align 1, !tbaa !14
  %20 = add nuw nsw i64 %8, 1
  %21 = icmp eq i64 %20, %0
  br i1 %21, label %6, label %7, !llvm.loop !16
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @gain_i16(i64 noundef %0, i16* noalias nocapture noundef writeonly %1, i16* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %15, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds i16, i16* %2, i64 %7
  %9 = load i16, i16* %8, align 2, !tbaa !17
  %10 = sext i16 %9 to i32
  %11 = mul nsw i32 %10, 23170
  %12 = lshr i32 %11, 15
  %13 = trunc i32 %12 to i16
  %14 = getelementptr inbounds i16, i16* %1, i64 %7
  store i16 %13, i16* %14, align 2, !tbaa !17
  %15 = add nuw nsw i64 %7, 1
  %16 = icmp eq i64 %15, %0
  br i1 %16, label %5, label %6, !llvm.loop !19
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @clamp_to_u8(i64 noundef %0, i8* noalias nocapture noundef writeonly %1, i32* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %17, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds i32, i32* %2, i64 %7
  %9 = load i32, i32* %8, align 4, !tbaa !11
  %10 = ashr i32 %9, 20
  %11 = icmp slt i32 %10, 255
  %12 = select i1 %11, i32 %10, i32 255
  %13 = icmp sgt i32 %12, 0
  %14 = select i1 %13, i32 %12, i32 0
  %15 = trunc i32 %14 to i8
  %16 = getelementptr inbounds i8, i8* %1, i64 %7
  store i8 %15, i8* %16, align 1, !tbaa !14
  %17 = add nuw nsw i64 %7, 1
  %18 = icmp eq i64 %17, %0
  br i1 %18, label %5, label %6, !llvm.loop !20
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @i16_to_f64(i64 noundef %0, double* noalias nocapture noundef writeonly %1, i16* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %13, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds i16, i16* %2, i64 %7
  %9 = load i16, i16* %8, align 2, !tbaa !17
  %10 = sitofp i16 %9 to double
  %11 = fmul double %10, 2.500000e-01
  %12 = getelementptr inbounds double, double* %1, i64 %7
  store double %11, double* %12, align 8, !tbaa !5
  %13 = add nuw nsw i64 %7, 1
  %14 = icmp eq i64 %13, %0
  br i1 %14, label %5, label %6, !llvm.loop !21
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @f32_to_f64(i64 noundef %0, double* noalias nocapture noundef writeonly %1, float* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %12, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds float, float* %2, i64 %7
  %9 = load float, float* %8, align 4, !tbaa !22
  %10 = fpext float %9 to double
  %11 = getelementptr inbounds double, double* %1, i64 %7
  store double %10, double* %11, align 8, !tbaa !5
  %12 = add nuw nsw i64 %7, 1
  %13 = icmp eq i64 %12, %0
  br i1 %13, label %5, label %6, !llvm.loop !24
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @u64_to_f64(i64 noundef %0, double* noalias nocapture noundef writeonly %1, i64* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %12, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds i64, i64* %2, i64 %7
  %9 = load i64, i64* %8, align 8, !tbaa !25
  %10 = uitofp i64 %9 to double
  %11 = getelementptr inbounds double, double* %1, i64 %7
  store double %10, double* %11, align 8, !tbaa !5
  %12 = add nuw nsw i64 %7, 1
  %13 = icmp eq i64 %12, %0
  br i1 %13, label %5, label %6, !llvm.loop !27
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @sum_u8(i64 noundef %0, i32* noalias nocapture noundef writeonly %1, i8* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %7, label %5

5:                                                ; preds = %7, %3
  %6 = phi i32 [ 0, %3 ], [ %13, %7 ]
  store i32 %6, i32* %1, align 4, !tbaa !11
  ret void

7:                                                ; preds = %3, %7
  %8 = phi i64 [ %14, %7 ], [ 0, %3 ]
  %9 = phi i32 [ %13, %7 ], [ 0, %3 ]
  %10 = getelementptr inbounds i8, i8* %2, i64 %8
  %11 = load i8, i8* %10, align 1, !tbaa !14
  %12 = zext i8 %11 to i32
  %13 = add i32 %9, %12
  %14 = add nuw nsw i64 %8, 1
  %15 = icmp eq i64 %14, %0
  br i1 %15, label %5, label %7, !llvm.loop !28
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @sum_i32_wide(i64 noundef %0, i64* noalias nocapture noundef writeonly %1, i32* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %7, label %5

5:                                                ; preds = %7, %3
  %6 = phi i64 [ 0, %3 ], [ %13, %7 ]
  store i64 %6, i64* %1, align 8, !tbaa !25
  ret void

7:                                                ; preds = %3, %7
  %8 = phi i64 [ %14, %7 ], [ 0, %3 ]
  %9 = phi i64 [ %13, %7 ], [ 0, %3 ]
  %10 = getelementptr inbounds i32, i32* %2, i64 %8
  %11 = load i32, i32* %10, align 4, !tbaa !11
  %12 = sext i32 %11 to i64
  %13 = add nsw i64 %9, %12
  %14 = add nuw nsw i64 %8, 1
  %15 = icmp eq i64 %14, %0
  br i1 %15, label %5, label %7, !llvm.loop !29
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @sum_f64(i64 noundef %0, double* noalias nocapture noundef writeonly %1, double* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %7, label %5

5:                                                ; preds = %7, %3
  %6 = phi double [ 0.000000e+00, %3 ], [ %12, %7 ]
  store double %6, double* %1, align 8, !tbaa !5
  ret void

7:                                                ; preds = %3, %7
  %8 = phi i64 [ %13, %7 ], [ 0, %3 ]
  %9 = phi double [ %12, %7 ], [ 0.000000e+00, %3 ]
  %10 = getelementptr inbounds double, double* %2, i64 %8
  %11 = load double, double* %10, align 8, !tbaa !5
  %12 = fadd reassoc double %9, %11
  %13 = add nuw nsw i64 %8, 1
  %14 = icmp eq i64 %13, %0
  br i1 %14, label %5, label %7, !llvm.loop !30
}

; Function Attrs: nofree nosync nounwind uwtable
define dso_local void @distance_f32(i64 noundef %0, float* noalias nocapture noundef writeonly %1, float* noalias nocapture noundef readonly %2, float* noalias nocapture noundef readonly %3) local_unnamed_addr #1 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %8, label %6

6:                                                ; preds = %8, %4
  %7 = phi float [ 0.000000e+00, %4 ], [ %16, %8 ]
  store float %7, float* %1, align 4, !tbaa !22
  ret void

8:                                                ; preds = %4, %8
  %9 = phi float [ %16, %8 ], [ 0.000000e+00, %4 ]
  %10 = phi i64 [ %17, %8 ], [ 0, %4 ]
  %11 = getelementptr inbounds float, float* %2, i64 %10
  %12 = load float, float* %11, align 4, !tbaa !22
  %13 = getelementptr inbounds float, float* %3, i64 %10
  %14 = load float, float* %13, align 4, !tbaa !22
  %15 = fsub reassoc float %12, %14
  %16 = tail call reassoc float @llvm.fmuladd.f32(float %15, float %15, float %9)
  %17 = add nuw nsw i64 %10, 1
  %18 = icmp eq i64 %17, %0
  br i1 %18, label %6, label %8, !llvm.loop !31
}

; Function Attrs: mustprogress nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fmuladd.f32(float, float, float) #2

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @ssd_u8(i64 noundef %0, i32* noalias nocapture noundef writeonly %1, i8* noalias nocapture noundef readonly %2, i8* noalias nocapture noundef readonly %3) local_unnamed_addr #0 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %8, label %6

6:                                                ; preds = %8, %4
  %7 = phi i32 [ 0, %4 ], [ %19, %8 ]
  store i32 %7, i32* %1, align 4, !tbaa !11
  ret void

8:                                                ; preds = %4, %8
  %9 = phi i32 [ %19, %8 ], [ 0, %4 ]
  %10 = phi i64 [ %20, %8 ], [ 0, %4 ]
  %11 = getelementptr inbounds i8, i8* %2, i64 %10
  %12 = load i8, i8* %11, align 1, !tbaa !14
  %13 = zext i8 %12 to i32
  %14 = getelementptr inbounds i8, i8* %3, i64 %10
  %15 = load i8, i8* %14, align 1, !tbaa !14
  %16 = zext i8 %15 to i32
  %17 = sub nsw i32 %13, %16
  %18 = mul nsw i32 %17, %17
  %19 = add i32 %18, %9
  %20 = add nuw nsw i64 %10, 1
  %21 = icmp eq i64 %20, %0
  br i1 %21, label %6, label %8, !llvm.loop !32
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @range_i32(i64 noundef %0, i32* noalias nocapture noundef writeonly %1, i32* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %9, label %5

5:                                                ; preds = %9, %3
  %6 = phi i32 [ 2147483647, %3 ], [ %16, %9 ]
  %7 = phi i32 [ -2147483648, %3 ], [ %18, %9 ]
  store i32 %6, i32* %1, align 4, !tbaa !11
  %8 = getelementptr inbounds i32, i32* %1, i64 1
  store i32 %7, i32* %8, align 4, !tbaa !11
  ret void

9:                                                ; preds = %3, %9
  %10 = phi i64 [ %19, %9 ], [ 0, %3 ]
  %11 = phi i32 [ %18, %9 ], [ -2147483648, %3 ]
  %12 = phi i32 [ %16, %9 ], [ 2147483647, %3 ]
  %13 = getelementptr inbounds i32, i32* %2, i64 %10
  %14 = load i32, i32* %13, align 4, !tbaa !11
  %15 = icmp slt i32 %14, %12
  %16 = select i1 %15, i32 %14, i32 %12
  %17 = icmp sgt i32 %14, %11
  %18 = select i1 %17, i32 %14, i32 %11
  %19 = add nuw nsw i64 %10, 1
  %20 = icmp eq i64 %19, %0
  br i1 %20, label %5, label %9, !llvm.loop !33
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @min_u64(i64 noundef %0, i64* noalias nocapture noundef writeonly %1, i64* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %7, label %5

5:                                                ; preds = %7, %3
  %6 = phi i64 [ -1, %3 ], [ %13, %7 ]
  store i64 %6, i64* %1, align 8, !tbaa !25
  ret void

7:                                                ; preds = %3, %7
  %8 = phi i64 [ %14, %7 ], [ 0, %3 ]
  %9 = phi i64 [ %13, %7 ], [ -1, %3 ]
  %10 = getelementptr inbounds i64, i64* %2, i64 %8
  %11 = load i64, i64* %10, align 8, !tbaa !25
  %12 = icmp ult i64 %11, %9
  %13 = select i1 %12, i64 %11, i64 %9
  %14 = add nuw nsw i64 %8, 1
  %15 = icmp eq i64 %14, %0
  br i1 %15, label %5, label %7, !llvm.loop !34
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @parity_u64(i64 noundef %0, i64* noalias nocapture noundef writeonly %1, i64* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %7, label %5

5:                                                ; preds = %7, %3
  %6 = phi i64 [ 0, %3 ], [ %12, %7 ]
  store i64 %6, i64* %1, align 8, !tbaa !25
  ret void

7:                                                ; preds = %3, %7
  %8 = phi i64 [ %13, %7 ], [ 0, %3 ]
  %9 = phi i64 [ %12, %7 ], [ 0, %3 ]
  %10 = getelementptr inbounds i64, i64* %2, i64 %8
  %11 = load i64, i64* %10, align 8, !tbaa !25
  %12 = xor i64 %11, %9
  %13 = add nuw nsw i64 %8, 1
  %14 = icmp eq i64 %13, %0
  br i1 %14, label %5, label %7, !llvm.loop !35
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @count_above(i64 noundef %0, i32* noalias nocapture noundef writeonly %1, float* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %7, label %5

5:                                                ; preds = %7, %3
  %6 = phi i32 [ 0, %3 ], [ %14, %7 ]
  store i32 %6, i32* %1, align 4, !tbaa !11
  ret void

7:                                                ; preds = %3, %7
  %8 = phi i64 [ %15, %7 ], [ 0, %3 ]
  %9 = phi i32 [ %14, %7 ], [ 0, %3 ]
  %10 = getelementptr inbounds float, float* %2, i64 %8
  %11 = load float, float* %10, align 4, !tbaa !22
  %12 = fcmp ogt float %11, 5.000000e-01
  %13 = zext i1 %12 to i32
  %14 = add nuw nsw i32 %9, %13
  %15 = add nuw nsw i64 %8, 1
  %16 = icmp eq i64 %15, %0
  br i1 %16, label %5, label %7, !llvm.loop !36
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @last_match(i64 noundef %0, i64* noalias nocapture noundef writeonly %1, i32* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %7, label %5

5:                                                ; preds = %7, %3
  %6 = phi i64 [ -1, %3 ], [ %13, %7 ]
  store i64 %6, i64* %1, align 8, !tbaa !25
  ret void

7:                                                ; preds = %3, %7
  %8 = phi i64 [ %14, %7 ], [ 0, %3 ]
  %9 = phi i64 [ %13, %7 ], [ -1, %3 ]
  %10 = getelementptr inbounds i32, i32* %2, i64 %8
  %11 = load i32, i32* %10, align 4, !tbaa !11
  %12 = icmp sgt i32 %11, 1000
  %13 = select i1 %12, i64 %8, i64 %9
  %14 = add nuw nsw i64 %8, 1
  %15 = icmp eq i64 %14, %0
  br i1 %15, label %5, label %7, !llvm.loop !37
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @leaky_relu(i64 noundef %0, float* noalias nocapture noundef writeonly %1, float* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %14, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds float, float* %2, i64 %7
  %9 = load float, float* %8, align 4, !tbaa !22
  %10 = fcmp ogt float %9, 0.000000e+00
  %11 = fmul float %9, 0x3F847AE140000000
  %12 = select i1 %10, float %9, float %11
  %13 = getelementptr inbounds float, float* %1, i64 %7
  store float %12, float* %13, align 4, !tbaa !22
  %14 = add nuw nsw i64 %7, 1
  %15 = icmp eq i64 %14, %0
  br i1 %15, label %5, label %6, !llvm.loop !38
}

; Function Attrs: nofree nosync nounwind uwtable
define dso_local void @ratio_f64(i64 noundef %0, double* noalias nocapture noundef writeonly %1, double* noalias nocapture noundef readonly %2, double* noalias nocapture noundef readonly %3) local_unnamed_addr #1 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %7, label %6

6:                                                ; preds = %7, %4
  ret void

7:                                                ; preds = %4, %7
  %8 = phi i64 [ %16, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds double, double* %2, i64 %8
  %10 = load double, double* %9, align 8, !tbaa !5
  %11 = getelementptr inbounds double, double* %3, i64 %8
  %12 = load double, double* %11, align 8, !tbaa !5
  %13 = tail call double @llvm.fmuladd.f64(double %12, double %12, double 1.000000e+00)
  %14 = fdiv double %10, %13
  %15 = getelementptr inbounds double, double* %1, i64 %8
  store double %14, double* %15, align 8, !tbaa !5
  %16 = add nuw nsw i64 %8, 1
  %17 = icmp eq i64 %16, %0
  br i1 %17, label %6, label %7, !llvm.loop !39
}

; Function Attrs: mustprogress nofree nosync nounwind readnone speculatable willreturn
declare double @llvm.fmuladd.f64(double, double, double) #2

; Function Attrs: nofree nounwind uwtable
define dso_local void @magnitude(i64 noundef %0, float* noalias nocapture noundef writeonly %1, float* noalias nocapture noundef readonly %2) local_unnamed_addr #3 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %18, %6 ], [ 0, %3 ]
  %8 = shl nuw nsw i64 %7, 1
  %9 = getelementptr inbounds float, float* %2, i64 %8
  %10 = load float, float* %9, align 4, !tbaa !22
  %11 = or i64 %8, 1
  %12 = getelementptr inbounds float, float* %2, i64 %11
  %13 = load float, float* %12, align 4, !tbaa !22
  %14 = fmul float %13, %13
  %15 = tail call float @llvm.fmuladd.f32(float %10, float %10, float %14)
  %16 = tail call float @sqrtf(float noundef %15) #6
  %17 = getelementptr inbounds float, float* %1, i64 %7
  store float %16, float* %17, align 4, !tbaa !22
  %18 = add nuw nsw i64 %7, 1
  %19 = icmp eq i64 %18, %0
  br i1 %19, label %5, label %6, !llvm.loop !40
}

; Function Attrs: mustprogress nofree nounwind willreturn writeonly
declare float @sqrtf(float noundef) local_unnamed_addr #4

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @unzip_i32(i64 noundef %0, i32* noalias nocapture noundef writeonly %1, i32* noalias nocapture noundef writeonly %2, i32* noalias nocapture noundef readonly %3) local_unnamed_addr #0 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %7, label %6

6:                                                ; preds = %7, %4
  ret void

7:                                                ; preds = %4, %7
  %8 = phi i64 [ %17, %7 ], [ 0, %4 ]
  %9 = shl nuw nsw i64 %8, 1
  %10 = getelementptr inbounds i32, i32* %3, i64 %9
  %11 = load i32, i32* %10, align 4, !tbaa !11
  %12 = getelementptr inbounds i32, i32* %1, i64 %8
  store i32 %11, i32* %12, align 4, !tbaa !11
  %13 = or i64 %9, 1
  %14 = getelementptr inbounds i32, i32* %3, i64 %13
  %15 = load i32, i32* %14, align 4, !tbaa !11
  %16 = getelementptr inbounds i32, i32* %2, i64 %8
  store i32 %15, i32* %16, align 4, !tbaa !11
  %17 = add nuw nsw i64 %8, 1
  %18 = icmp eq i64 %17, %0
  br i1 %18, label %6, label %7, !llvm.loop !41
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @swap_red_blue(i64 noundef %0, i8* noalias nocapture noundef writeonly %1, i8* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %24, %6 ], [ 0, %3 ]
  %8 = shl nsw i64 %7, 2
  %9 = or i64 %8, 2
  %10 = getelementptr inbounds i8, i8* %2, i64 %9
  %11 = load i8, i8* %10, align 1, !tbaa !14
  %12 = getelementptr inbounds i8, i8* %1, i64 %8
  store i8 %11, i8* %12, align 1, !tbaa !14
  %13 = or i64 %8, 1
  %14 = getelementptr inbounds i8, i8* %2, i64 %13
  %15 = load i8, i8* %14, align 1, !tbaa !14
  %16 = getelementptr inbounds i8, i8* %1, i64 %13
  store i8 %15, i8* %16, align 1, !tbaa !14
  %17 = getelementptr inbounds i8, i8* %2, i64 %8
  %18 = load i8, i8* %17, align 1, !tbaa !14
  %19 = getelementptr inbounds i8, i8* %1, i64 %9
  store i8 %18, i8* %19, align 1, !tbaa !14
  %20 = or i64 %8, 3
  %21 = getelementptr inbounds i8, i8* %2, i64 %20
  %22 = load i8, i8* %21, align 1, !tbaa !14
  %23 = getelementptr inbounds i8, i8* %1, i64 %20
  store i8 %22, i8* %23, align 1, !tbaa !14
  %24 = add nuw nsw i64 %7, 1
  %25 = icmp eq i64 %24, %0
  br i1 %25, label %5, label %6, !llvm.loop !42
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @gray_to_rgb(i64 noundef %0, i8* noalias nocapture noundef writeonly %1, i8* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %16, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds i8, i8* %2, i64 %7
  %9 = load i8, i8* %8, align 1, !tbaa !14
  %10 = mul nuw nsw i64 %7, 3
  %11 = getelementptr inbounds i8, i8* %1, i64 %10
  store i8 %9, i8* %11, align 1, !tbaa !14
  %12 = add nuw nsw i64 %10, 1
  %13 = getelementptr inbounds i8, i8* %1, i64 %12
  store i8 %9, i8* %13, align 1, !tbaa !14
  %14 = add nuw nsw i64 %10, 2
  %15 = getelementptr inbounds i8, i8* %1, i64 %14
  store i8 %9, i8* %15, align 1, !tbaa !14
  %16 = add nuw nsw i64 %7, 1
  %17 = icmp eq i64 %16, %0
  br i1 %17, label %5, label %6, !llvm.loop !43
}

; Function Attrs: nofree nosync nounwind uwtable
define dso_local void @length_xyz(i64 noundef %0, float* noalias nocapture noundef writeonly %1, float* noalias nocapture noundef readonly %2) local_unnamed_addr #1 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %21, %6 ], [ 0, %3 ]
  %8 = mul nuw nsw i64 %7, 3
  %9 = getelementptr inbounds float, float* %2, i64 %8
  %10 = load float, float* %9, align 4, !tbaa !22
  %11 = add nuw nsw i64 %8, 1
  %12 = getelementptr inbounds float, float* %2, i64 %11
  %13 = load float, float* %12, align 4, !tbaa !22
  %14 = fmul float %13, %13
  %15 = tail call float @llvm.fmuladd.f32(float %10, float %10, float %14)
  %16 = add nuw nsw i64 %8, 2
  %17 = getelementptr inbounds float, float* %2, i64 %16
  %18 = load float, float* %17, align 4, !tbaa !22
  %19 = tail call float @llvm.fmuladd.f32(float %18, float %18, float %15)
  %20 = getelementptr inbounds float, float* %1, i64 %7
  store float %19, float* %20, align 4, !tbaa !22
  %21 = add nuw nsw i64 %7, 1
  %22 = icmp eq i64 %21, %0
  br i1 %22, label %5, label %6, !llvm.loop !44
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @column_sum(i64 noundef %0, double* noalias nocapture noundef writeonly %1, double* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %7, label %5

5:                                                ; preds = %7, %3
  %6 = phi double [ 0.000000e+00, %3 ], [ %13, %7 ]
  store double %6, double* %1, align 8, !tbaa !5
  ret void

7:                                                ; preds = %3, %7
  %8 = phi i64 [ %14, %7 ], [ 0, %3 ]
  %9 = phi double [ %13, %7 ], [ 0.000000e+00, %3 ]
  %10 = mul nuw nsw i64 %8, 12
  %11 = getelementptr inbounds double, double* %2, i64 %10
  %12 = load double, double* %11, align 8, !tbaa !5
  %13 = fadd reassoc double %9, %12
  %14 = add nuw nsw i64 %8, 1
  %15 = icmp eq i64 %14, %0
  br i1 %15, label %5, label %7, !llvm.loop !45
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @gather_sum_i32(i64 noundef %0, i32* noalias nocapture noundef writeonly %1, i32* noalias nocapture noundef readonly %2, i32* noalias nocapture noundef readonly %3) local_unnamed_addr #0 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %8, label %6

6:                                                ; preds = %8, %4
  %7 = phi i32 [ 0, %4 ], [ %16, %8 ]
  store i32 %7, i32* %1, align 4, !tbaa !11
  ret void

8:                                                ; preds = %4, %8
  %9 = phi i64 [ %17, %8 ], [ 0, %4 ]
  %10 = phi i32 [ %16, %8 ], [ 0, %4 ]
  %11 = getelementptr inbounds i32, i32* %3, i64 %9
  %12 = load i32, i32* %11, align 4, !tbaa !11
  %13 = sext i32 %12 to i64
  %14 = getelementptr inbounds i32, i32* %2, i64 %13
  %15 = load i32, i32* %14, align 4, !tbaa !11
  %16 = add i32 %15, %10
  %17 = add nuw nsw i64 %9, 1
  %18 = icmp eq i64 %17, %0
  br i1 %18, label %6, label %8, !llvm.loop !46
}

; Function Attrs: nofree nosync nounwind uwtable
define dso_local void @gather_poly(i64 noundef %0, double* noalias nocapture noundef writeonly %1, double* noalias nocapture noundef readonly %2, i32* noalias nocapture noundef readonly %3) local_unnamed_addr #1 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %7, label %6

6:                                                ; preds = %7, %4
  ret void

7:                                                ; preds = %4, %7
  %8 = phi i64 [ %20, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds i32, i32* %3, i64 %8
  %10 = load i32, i32* %9, align 4, !tbaa !11
  %11 = sext i32 %10 to i64
  %12 = getelementptr inbounds double, double* %2, i64 %11
  %13 = load double, double* %12, align 8, !tbaa !5
  %14 = tail call double @llvm.fmuladd.f64(double %13, double 5.000000e-02, double 1.000000e-01)
  %15 = tail call double @llvm.fmuladd.f64(double %13, double %14, double 2.000000e-01)
  %16 = tail call double @llvm.fmuladd.f64(double %13, double %15, double 3.000000e-01)
  %17 = tail call double @llvm.fmuladd.f64(double %13, double %16, double 5.000000e-01)
  %18 = tail call double @llvm.fmuladd.f64(double %13, double %17, double 1.000000e+00)
  %19 = getelementptr inbounds double, double* %1, i64 %8
  store double %18, double* %19, align 8, !tbaa !5
  %20 = add nuw nsw i64 %8, 1
  %21 = icmp eq i64 %20, %0
  br i1 %21, label %6, label %7, !llvm.loop !47
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @keep_bright(i64 noundef %0, i8* noalias nocapture noundef writeonly %1, i8* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %13, %3
  ret void

6:                                                ; preds = %3, %13
  %7 = phi i64 [ %14, %13 ], [ 0, %3 ]
  %8 = getelementptr inbounds i8, i8* %2, i64 %7
  %9 = load i8, i8* %8, align 1, !tbaa !14
  %10 = icmp ugt i8 %9, -128
  br i1 %10, label %11, label %13

11:                                               ; preds = %6
  %12 = getelementptr inbounds i8, i8* %1, i64 %7
  store i8 %9, i8* %12, align 1, !tbaa !14
  br label %13

13:                                               ; preds = %6, %11
  %14 = add nuw nsw i64 %7, 1
  %15 = icmp eq i64 %14, %0
  br i1 %15, label %5, label %6, !llvm.loop !48
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @zero_negative(i64 noundef %0, double* noalias nocapture noundef writeonly %1, double* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %13, %3
  ret void

6:                                                ; preds = %3, %13
  %7 = phi i64 [ %14, %13 ], [ 0, %3 ]
  %8 = getelementptr inbounds double, double* %2, i64 %7
  %9 = load double, double* %8, align 8, !tbaa !5
  %10 = fcmp olt double %9, 0.000000e+00
  br i1 %10, label %11, label %13

11:                                               ; preds = %6
  %12 = getelementptr inbounds double, double* %1, i64 %7
  store double 0.000000e+00, double* %12, align 8, !tbaa !5
  br label %13

13:                                               ; preds = %6, %11
  %14 = add nuw nsw i64 %7, 1
  %15 = icmp eq i64 %14, %0
  br i1 %15, label %5, label %6, !llvm.loop !49
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @hash_u32(i64 noundef %0, i32* noalias nocapture noundef writeonly %1, i32* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %19, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds i32, i32* %2, i64 %7
  %9 = load i32, i32* %8, align 4, !tbaa !11
  %10 = lshr i32 %9, 16
  %11 = xor i32 %10, %9
  %12 = mul i32 %11, 2146121005
  %13 = lshr i32 %12, 15
  %14 = xor i32 %13, %12
  %15 = mul i32 %14, -2073254261
  %16 = lshr i32 %15, 16
  %17 = xor i32 %16, %15
  %18 = getelementptr inbounds i32, i32* %1, i64 %7
  store i32 %17, i32* %18, align 4, !tbaa !11
  %19 = add nuw nsw i64 %7, 1
  %20 = icmp eq i64 %19, %0
  br i1 %20, label %5, label %6, !llvm.loop !50
}

; Function Attrs: nofree nosync nounwind uwtable
define dso_local void @rotate_by(i64 noundef %0, i32* noalias nocapture noundef writeonly %1, i32* noalias nocapture noundef readonly %2, i32* noalias nocapture noundef readonly %3) local_unnamed_addr #1 {
  %5 = icmp sgt i64 %0, 0
  br i1 %5, label %7, label %6

6:                                                ; preds = %7, %4
  ret void

7:                                                ; preds = %4, %7
  %8 = phi i64 [ %15, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds i32, i32* %2, i64 %8
  %10 = load i32, i32* %9, align 4, !tbaa !11
  %11 = getelementptr inbounds i32, i32* %3, i64 %8
  %12 = load i32, i32* %11, align 4, !tbaa !11
  %13 = tail call i32 @llvm.fshl.i32(i32 %10, i32 %10, i32 %12)
  %14 = getelementptr inbounds i32, i32* %1, i64 %8
  store i32 %13, i32* %14, align 4, !tbaa !11
  %15 = add nuw nsw i64 %8, 1
  %16 = icmp eq i64 %15, %0
  br i1 %16, label %6, label %7, !llvm.loop !51
}

; Function Attrs: mustprogress nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.fshl.i32(i32, i32, i32) #2

; Function Attrs: nofree nosync nounwind uwtable
define dso_local void @leading_zeros(i64 noundef %0, i32* noalias nocapture noundef writeonly %1, i32* noalias nocapture noundef readonly %2) local_unnamed_addr #1 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %13, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds i32, i32* %2, i64 %7
  %9 = load i32, i32* %8, align 4, !tbaa !11
  %10 = or i32 %9, 1
  %11 = tail call i32 @llvm.ctlz.i32(i32 %10, i1 true), !range !52
  %12 = getelementptr inbounds i32, i32* %1, i64 %7
  store i32 %11, i32* %12, align 4, !tbaa !11
  %13 = add nuw nsw i64 %7, 1
  %14 = icmp eq i64 %13, %0
  br i1 %14, label %5, label %6, !llvm.loop !53
}

; Function Attrs: mustprogress nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.ctlz.i32(i32, i1 immarg) #2

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @modulo_10(i64 noundef %0, i64* noalias nocapture noundef writeonly %1, i64* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %12, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds i64, i64* %2, i64 %7
  %9 = load i64, i64* %8, align 8, !tbaa !25
  %10 = urem i64 %9, 10
  %11 = getelementptr inbounds i64, i64* %1, i64 %7
  store i64 %10, i64* %11, align 8, !tbaa !25
  %12 = add nuw nsw i64 %7, 1
  %13 = icmp eq i64 %12, %0
  br i1 %13, label %5, label %6, !llvm.loop !54
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @blur_u8(i64 noundef %0, i8* noalias nocapture noundef writeonly %1, i8* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %5, label %9

5:                                                ; preds = %3
  %6 = load i8, i8* %2, align 1, !tbaa !14
  %7 = getelementptr inbounds i8, i8* %2, i64 1
  %8 = load i8, i8* %7, align 1, !tbaa !14
  br label %10

9:                                                ; preds = %10, %3
  ret void

10:                                               ; preds = %5, %10
  %11 = phi i8 [ %21, %10 ], [ %8, %5 ]
  %12 = phi i8 [ %11, %10 ], [ %6, %5 ]
  %13 = phi i64 [ %15, %10 ], [ 0, %5 ]
  %14 = zext i8 %12 to i16
  %15 = add nuw nsw i64 %13, 1
  %16 = zext i8 %11 to i16
  %17 = shl nuw nsw i16 %16, 1
  %18 = add nuw nsw i16 %17, %14
  %19 = add nuw nsw i64 %13, 2
  %20 = getelementptr inbounds i8, i8* %2, i64 %19
  %21 = load i8, i8* %20, align 1, !tbaa !14
  %22 = zext i8 %21 to i16
  %23 = add nuw nsw i16 %18, %22
  %24 = lshr i16 %23, 2
  %25 = trunc i16 %24 to i8
  %26 = getelementptr inbounds i8, i8* %1, i64 %13
  store i8 %25, i8* %26, align 1, !tbaa !14
  %27 = icmp eq i64 %15, %0
  br i1 %27, label %9, label %10, !llvm.loop !55
}

; Function Attrs: nofree norecurse nosync nounwind uwtable writeonly
define dso_local void @squares_i64(i64 noundef %0, i64* noalias nocapture noundef writeonly %1) local_unnamed_addr #5 {
  %3 = icmp sgt i64 %0, 0
  br i1 %3, label %5, label %4

4:                                                ; preds = %5, %2
  ret void

5:                                                ; preds = %2, %5
  %6 = phi i64 [ %10, %5 ], [ 0, %2 ]
  %7 = mul nsw i64 %6, %6
  %8 = add nuw nsw i64 %7, 3
  %9 = getelementptr inbounds i64, i64* %1, i64 %6
  store i64 %8, i64* %9, align 8, !tbaa !25
  %10 = add nuw nsw i64 %6, 1
  %11 = icmp eq i64 %10, %0
  br i1 %11, label %4, label %5, !llvm.loop !56
}

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local void @carried_8(i64 noundef %0, i32* noalias nocapture noundef %1, i32* noalias nocapture noundef readonly %2) local_unnamed_addr #0 {
  %4 = icmp sgt i64 %0, 0
  br i1 %4, label %6, label %5

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %15, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds i32, i32* %1, i64 %7
  %9 = load i32, i32* %8, align 4, !tbaa !11
  %10 = getelementptr inbounds i32, i32* %2, i64 %7
  %11 = load i32, i32* %10, align 4, !tbaa !11
  %12 = add i32 %11, %9
  %13 = add nuw nsw i64 %7, 8
  %14 = getelementptr inbounds i32, i32* %1, i64 %13
  store i32 %12, i32* %14, align 4, !tbaa !11
  %15 = add nuw nsw i64 %7, 1
  %16 = icmp eq i64 %15, %0
  br i1 %16, label %5, label %6, !llvm.loop !57
}

attributes #0 = { nofree norecurse nosync nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nofree nosync nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { nofree nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { mustprogress nofree nounwind willreturn writeonly "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nofree norecurse nosync nounwind uwtable writeonly "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 1}
!4 = !{!"Debian clang version 14.0.6"}
!5 = !{!6, !6, i64 0}
!6 = !{!"double", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.mustprogress"}
!11 = !{!12, !12, i64 0}
!12 = !{!"int", !7, i64 0}
!13 = distinct !{!13, !10}
!14 = !{!7, !7, i64 0}
!15 = distinct !{!15, !10}
!16 = distinct !{!16, !10}
!17 = !{!18, !18, i64 0}
!18 = !{!"short", !7, i64 0}
!19 = distinct !{!19, !10}
!20 = distinct !{!20, !10}
!21 = distinct !{!21, !10}
!22 = !{!23, !23, i64 0}
!23 = !{!"float", !7, i64 0}
!24 = distinct !{!24, !10}
!25 = !{!26, !26, i64 0}
!26 = !{!"long", !7, i64 0}
!27 = distinct !{!27, !10}
!28 = distinct !{!28, !10}
!29 = distinct !{!29, !10}
!30 = distinct !{!30, !10}
!31 = distinct !{!31, !10}
!32 = distinct !{!32, !10}
!33 = distinct !{!33, !10}
!34 = distinct !{!34, !10}
!35 = distinct !{!35, !10}
!36 = distinct !{!36, !10}
!37 = distinct !{!37, !10}
!38 = distinct !{!38, !10}
!39 = distinct !{!39, !10}
!40 = distinct !{!40, !10}
!41 = distinct !{!41, !10}
!42 = distinct !{!42, !10}
!43 = distinct !{!43, !10}
!44 = distinct !{!44, !10}
!45 = distinct !{!45, !10}
!46 = distinct !{!46, !10}
!47 = distinct !{!47, !10}
!48 = distinct !{!48, !10}
!49 = distinct !{!49, !10}
!50 = distinct !{!50, !10}
!51 = distinct !{!51, !10}
!52 = !{i32 0, i32 32}
!53 = distinct !{!53, !10}
!54 = distinct !{!54, !10}
!55 = distinct !{!55, !10}
!56 = distinct !{!56, !10}
!57 = distinct !{!57, !10}
