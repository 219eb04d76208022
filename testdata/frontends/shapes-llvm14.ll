; ModuleID = 'shapes.cpp'
source_filename = "shapes.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Square = type <{ %struct.Shape, float, [4 x i8] }>
%struct.Shape = type { i32 (...)** }

$_ZN6SquareD0Ev = comdat any

$_ZTS8TooLarge = comdat any

$_ZTI8TooLarge = comdat any

@_ZTVN10__cxxabiv117__class_type_infoE = external global i8*
@_ZTS8TooLarge = linkonce_odr dso_local constant [10 x i8] c"8TooLarge\00", comdat, align 1
@_ZTI8TooLarge = linkonce_odr dso_local constant { i8*, i8* } { i8* bitcast (i8** getelementptr inbounds (i8*, i8** @_ZTVN10__cxxabiv117__class_type_infoE, i64 2) to i8*), i8* getelementptr inbounds ([10 x i8], [10 x i8]* @_ZTS8TooLarge, i32 0, i32 0) }, comdat, align 8
@_ZTV6Square = dso_local unnamed_addr constant { [5 x i8*] } { [5 x i8*] [i8* null, i8* bitcast ({ i8*, i8*, i8* }* @_ZTI6Square to i8*), i8* bitcast (void (%struct.Shape*)* @_ZN5ShapeD2Ev to i8*), i8* bitcast (void (%struct.Square*)* @_ZN6SquareD0Ev to i8*), i8* bitcast (float (%struct.Square*)* @_ZNK6Square4areaEv to i8*)] }, align 8, !type !0, !type !1, !type !2, !type !3
@_ZTVN10__cxxabiv120__si_class_type_infoE = external global i8*
@_ZTS6Square = dso_local constant [8 x i8] c"6Square\00", align 1
@_ZTI5Shape = external constant i8*
@_ZTI6Square = dso_local constant { i8*, i8*, i8* } { i8* bitcast (i8** getelementptr inbounds (i8*, i8** @_ZTVN10__cxxabiv120__si_class_type_infoE, i64 2) to i8*), i8* getelementptr inbounds ([8 x i8], [8 x i8]* @_ZTS6Square, i32 0, i32 0), i8* bitcast (i8** @_ZTI5Shape to i8*) }, align 8

; Function Attrs: mustprogress nofree norecurse nosync nounwind readonly uwtable willreturn
define dso_local noundef float @_ZNK6Square4areaEv(%struct.Square* nocapture noundef nonnull readonly align 8 dereferenceable(12) %0) unnamed_addr #0 align 2 {
  %2 = getelementptr inbounds %struct.Square, %struct.Square* %0, i64 0, i32 1
  %3 = load float, float* %2, align 8, !tbaa !9
  %4 = fmul float %3, %3
  ret float %4
}

; Function Attrs: mustprogress uwtable
define dso_local noundef float @_Z10total_areaPKP5ShapeiPi(%struct.Shape** nocapture noundef readonly %0, i32 noundef %1, i32* nocapture noundef %2) local_unnamed_addr #1 personality i8* bitcast (i32 (...)* @__gxx_personality_v0 to i8*) {
  %4 = icmp sgt i32 %1, 0
  br i1 %4, label %5, label %41

5:                                                ; preds = %3
  %6 = zext i32 %1 to i64
  br label %9

7:                                                ; preds = %19
  %8 = icmp eq i64 %22, %6
  br i1 %8, label %41, label %9, !llvm.loop !14

9:                                                ; preds = %5, %7
  %10 = phi i64 [ 0, %5 ], [ %22, %7 ]
  %11 = phi float [ 0.000000e+00, %5 ], [ %20, %7 ]
  %12 = getelementptr inbounds %struct.Shape*, %struct.Shape** %0, i64 %10
  %13 = load %struct.Shape*, %struct.Shape** %12, align 8, !tbaa !16
  %14 = bitcast %struct.Shape* %13 to float (%struct.Shape*)***
  %15 = load float (%struct.Shape*)**, float (%struct.Shape*)*** %14, align 8, !tbaa !18
  %16 = getelementptr inbounds float (%struct.Shape*)*, float (%struct.Shape*)** %15, i64 2
  %17 = load float (%struct.Shape*)*, float (%struct.Shape*)** %16, align 8
  %18 = invoke noundef float %17(%struct.Shape* noundef nonnull align 8 dereferenceable(8) %13)
          to label %19 unwind label %26

19:                                               ; preds = %9
  %20 = fadd float %11, %18
  %21 = fcmp ogt float %20, 1.000000e+06
  %22 = add nuw nsw i64 %10, 1
  br i1 %21, label %23, label %7

23:                                               ; preds = %19
  %24 = tail call i8* @__cxa_allocate_exception(i64 4) #8
  %25 = bitcast i8* %24 to float*
  store float %20, float* %25, align 16, !tbaa !20
  invoke void @__cxa_throw(i8* nonnull %24, i8* bitcast ({ i8*, i8* }* @_ZTI8TooLarge to i8*), i8* null) #9
          to label %44 unwind label %28

26:                                               ; preds = %9
  %27 = landingpad { i8*, i32 }
          cleanup
          catch i8* bitcast ({ i8*, i8* }* @_ZTI8TooLarge to i8*)
  br label %30

28:                                               ; preds = %23
  %29 = landingpad { i8*, i32 }
          cleanup
          catch i8* bitcast ({ i8*, i8* }* @_ZTI8TooLarge to i8*)
  br label %30

30:                                               ; preds = %28, %26
  %31 = phi { i8*, i32 } [ %27, %26 ], [ %29, %28 ]
  %32 = extractvalue { i8*, i32 } %31, 1
  %33 = tail call i32 @llvm.eh.typeid.for(i8* bitcast ({ i8*, i8* }* @_ZTI8TooLarge to i8*)) #8
  %34 = icmp eq i32 %32, %33
  br i1 %34, label %35, label %43

35:                                               ; preds = %30
  %36 = extractvalue { i8*, i32 } %31, 0
  %37 = tail call i8* @__cxa_begin_catch(i8* %36) #8
  %38 = atomicrmw add i32* %2, i32 1 monotonic, align 4
  %39 = bitcast i8* %37 to float*
  %40 = load float, float* %39, align 4, !tbaa !20
  tail call void @__cxa_end_catch()
  br label %41

41:                                               ; preds = %7, %3, %35
  %42 = phi float [ %40, %35 ], [ 0.000000e+00, %3 ], [ %20, %7 ]
  ret float %42

43:                                               ; preds = %30
  resume { i8*, i32 } %31

44:                                               ; preds = %23
  unreachable
}

declare i32 @__gxx_personality_v0(...)

declare i8* @__cxa_allocate_exception(i64) local_unnamed_addr

declare void @__cxa_throw(i8*, i8*, i8*) local_unnamed_addr

; Function Attrs: nofree nosync nounwind readnone
declare i32 @llvm.eh.typeid.for(i8*) #2

declare i8* @__cxa_begin_catch(i8*) local_unnamed_addr

declare void @__cxa_end_catch() local_unnamed_addr

; Function Attrs: mustprogress nofree nosync nounwind uwtable
define dso_local void @_Z10double_allPiPKil(i32* nocapture noundef writeonly %0, i32* nocapture noundef readonly %1, i64 noundef %2) local_unnamed_addr #3 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !22)
  %4 = icmp sgt i64 %2, 0
  br i1 %4, label %5, label %13

5:                                                ; preds = %3, %5
  %6 = phi i64 [ %11, %5 ], [ 0, %3 ]
  %7 = getelementptr inbounds i32, i32* %1, i64 %6
  %8 = load i32, i32* %7, align 4, !tbaa !25, !noalias !22
  %9 = shl nsw i32 %8, 1
  %10 = getelementptr inbounds i32, i32* %0, i64 %6
  store i32 %9, i32* %10, align 4, !tbaa !25, !alias.scope !22
  %11 = add nuw nsw i64 %6, 1
  %12 = icmp eq i64 %11, %2
  br i1 %12, label %13, label %5, !llvm.loop !27

13:                                               ; preds = %5, %3
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind readonly uwtable willreturn
define dso_local noundef x86_fp80 @_Z8wide_sumPKei(x86_fp80* nocapture noundef readonly %0, i32 noundef %1) local_unnamed_addr #0 {
  %3 = icmp sgt i32 %1, 0
  br i1 %3, label %4, label %6

4:                                                ; preds = %2
  %5 = zext i32 %1 to i64
  br label %8

6:                                                ; preds = %8, %2
  %7 = phi x86_fp80 [ 0xK3FFE8000000000000000, %2 ], [ %13, %8 ]
  ret x86_fp80 %7

8:                                                ; preds = %4, %8
  %9 = phi i64 [ 0, %4 ], [ %14, %8 ]
  %10 = phi x86_fp80 [ 0xK3FFE8000000000000000, %4 ], [ %13, %8 ]
  %11 = getelementptr inbounds x86_fp80, x86_fp80* %0, i64 %9
  %12 = load x86_fp80, x86_fp80* %11, align 16, !tbaa !28
  %13 = fadd x86_fp80 %10, %12
  %14 = add nuw nsw i64 %9, 1
  %15 = icmp eq i64 %14, %5
  br i1 %15, label %6, label %8, !llvm.loop !30
}

; Function Attrs: nounwind
declare void @_ZN5ShapeD2Ev(%struct.Shape* noundef nonnull align 8 dereferenceable(8)) unnamed_addr #4

; Function Attrs: inlinehint nounwind uwtable
define linkonce_odr dso_local void @_ZN6SquareD0Ev(%struct.Square* noundef nonnull align 8 dereferenceable(12) %0) unnamed_addr #5 comdat align 2 {
  %2 = getelementptr inbounds %struct.Square, %struct.Square* %0, i64 0, i32 0
  tail call void @_ZN5ShapeD2Ev(%struct.Shape* noundef nonnull align 8 dereferenceable(12) %2) #8
  %3 = bitcast %struct.Square* %0 to i8*
  tail call void @_ZdlPv(i8* noundef nonnull %3) #10
  ret void
}

; Function Attrs: nobuiltin nounwind
declare void @_ZdlPv(i8* noundef) local_unnamed_addr #6

; Function Attrs: inaccessiblememonly nofree nosync nounwind willreturn
declare void @llvm.experimental.noalias.scope.decl(metadata) #7

attributes #0 = { mustprogress nofree norecurse nosync nounwind readonly uwtable willreturn "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nofree nosync nounwind readnone }
attributes #3 = { mustprogress nofree nosync nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { inlinehint nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nobuiltin nounwind "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { inaccessiblememonly nofree nosync nounwind willreturn }
attributes #8 = { nounwind }
attributes #9 = { noreturn }
attributes #10 = { builtin nounwind }

!llvm.module.flags = !{!4, !5, !6, !7}
!llvm.ident = !{!8}

!0 = !{i64 16, !"_ZTS5Shape"}
!1 = !{i64 32, !"_ZTSM5ShapeKFfvE.virtual"}
!2 = !{i64 16, !"_ZTS6Square"}
!3 = !{i64 32, !"_ZTSM6SquareKFfvE.virtual"}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 1}
!8 = !{!"Debian clang version 14.0.6"}
!9 = !{!10, !11, i64 8}
!10 = !{!"_ZTS6Square", !11, i64 8}
!11 = !{!"float", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C++ TBAA"}
!14 = distinct !{!14, !15}
!15 = !{!"llvm.loop.mustprogress"}
!16 = !{!17, !17, i64 0}
!17 = !{!"any pointer", !12, i64 0}
!18 = !{!19, !19, i64 0}
!19 = !{!"vtable pointer", !13, i64 0}
!20 = !{!21, !11, i64 0}
!21 = !{!"_ZTS8TooLarge", !11, i64 0}
!22 = !{!23}
!23 = distinct !{!23, !24, !"_ZL5scaleIiEvPT_PKS0_S0_l: argument 0"}
!24 = distinct !{!24, !"_ZL5scaleIiEvPT_PKS0_S0_l"}
!25 = !{!26, !26, i64 0}
!26 = !{!"int", !12, i64 0}
!27 = distinct !{!27, !15}
!28 = !{!29, !29, i64 0}
!29 = !{!"long double", !12, i64 0}
!30 = distinct !{!30, !15}
