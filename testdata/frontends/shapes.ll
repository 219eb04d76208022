; ModuleID = 'shapes.cpp'
source_filename = "shapes.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

$_ZN6SquareD0Ev = comdat any

$_ZTI8TooLarge = comdat any

$_ZTS8TooLarge = comdat any

@_ZTI8TooLarge = linkonce_odr dso_local constant { ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i64 2), ptr @_ZTS8TooLarge }, comdat, align 8
@_ZTVN10__cxxabiv117__class_type_infoE = external global [0 x ptr]
@_ZTS8TooLarge = linkonce_odr dso_local constant [10 x i8] c"8TooLarge\00", comdat, align 1
@_ZTV6Square = dso_local unnamed_addr constant { [5 x ptr] } { [5 x ptr] [ptr null, ptr @_ZTI6Square, ptr @_ZN5ShapeD2Ev, ptr @_ZN6SquareD0Ev, ptr @_ZNK6Square4areaEv] }, align 8, !type !0, !type !1, !type !2, !type !3
@_ZTI6Square = dso_local constant { ptr, ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv120__si_class_type_infoE, i64 2), ptr @_ZTS6Square, ptr @_ZTI5Shape }, align 8
@_ZTVN10__cxxabiv120__si_class_type_infoE = external global [0 x ptr]
@_ZTS6Square = dso_local constant [8 x i8] c"6Square\00", align 1
@_ZTI5Shape = external constant ptr

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local noundef float @_ZNK6Square4areaEv(ptr noundef nonnull readonly align 8 captures(none) dereferenceable(12) %0) unnamed_addr #0 align 2 !dbg !18 {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !21
  %3 = load float, ptr %2, align 8, !dbg !21, !tbaa !22
  %4 = fmul float %3, %3, !dbg !26
  ret float %4, !dbg !27
}

; Function Attrs: mustprogress uwtable
define dso_local noundef float @_Z10total_areaPKP5ShapeiPi(ptr noundef readonly captures(none) %0, i32 noundef %1, ptr noundef captures(none) %2) local_unnamed_addr #1 personality ptr @__gxx_personality_v0 !dbg !28 {
  %4 = icmp sgt i32 %1, 0, !dbg !29
  br i1 %4, label %5, label %38, !dbg !30

5:                                                ; preds = %3
  %6 = zext nneg i32 %1 to i64, !dbg !31
  br label %10, !dbg !32

7:                                                ; preds = %19
  %8 = add nuw nsw i64 %11, 1, !dbg !33
  %9 = icmp eq i64 %8, %6, !dbg !31
  br i1 %9, label %38, label %10, !dbg !34, !llvm.loop !35

10:                                               ; preds = %5, %7
  %11 = phi i64 [ 0, %5 ], [ %8, %7 ]
  %12 = phi float [ 0.000000e+00, %5 ], [ %20, %7 ]
  %13 = getelementptr inbounds nuw ptr, ptr %0, i64 %11, !dbg !38
  %14 = load ptr, ptr %13, align 8, !dbg !38, !tbaa !39
  %15 = load ptr, ptr %14, align 8, !dbg !42, !tbaa !43
  %16 = getelementptr inbounds nuw i8, ptr %15, i64 16, !dbg !42
  %17 = load ptr, ptr %16, align 8, !dbg !42
  %18 = invoke noundef float %17(ptr noundef nonnull align 8 dereferenceable(8) %14)
          to label %19 unwind label %24, !dbg !42

19:                                               ; preds = %10
  %20 = fadd float %12, %18, !dbg !45
  %21 = fcmp ogt float %20, 1.000000e+06, !dbg !46
  br i1 %21, label %22, label %7, !dbg !47

22:                                               ; preds = %19
  %23 = tail call ptr @__cxa_allocate_exception(i64 4) #9, !dbg !48
  store float %20, ptr %23, align 16, !dbg !49, !tbaa !50
  invoke void @__cxa_throw(ptr nonnull %23, ptr nonnull @_ZTI8TooLarge, ptr null) #10
          to label %41 unwind label %26, !dbg !48

24:                                               ; preds = %10
  %25 = landingpad { ptr, i32 }
          cleanup
          catch ptr @_ZTI8TooLarge, !dbg !52
  br label %28, !dbg !52

26:                                               ; preds = %22
  %27 = landingpad { ptr, i32 }
          cleanup
          catch ptr @_ZTI8TooLarge, !dbg !52
  br label %28, !dbg !52

28:                                               ; preds = %26, %24
  %29 = phi { ptr, i32 } [ %25, %24 ], [ %27, %26 ]
  %30 = extractvalue { ptr, i32 } %29, 1, !dbg !52
  %31 = tail call i32 @llvm.eh.typeid.for.p0(ptr nonnull @_ZTI8TooLarge) #9, !dbg !53
  %32 = icmp eq i32 %30, %31, !dbg !53
  br i1 %32, label %33, label %40, !dbg !53

33:                                               ; preds = %28
  %34 = extractvalue { ptr, i32 } %29, 0, !dbg !52
  %35 = tail call ptr @__cxa_begin_catch(ptr %34) #9, !dbg !53
  %36 = atomicrmw add ptr %2, i32 1 monotonic, align 4, !dbg !54
  %37 = load float, ptr %35, align 4, !dbg !55, !tbaa !50
  tail call void @__cxa_end_catch(), !dbg !56
  br label %38

38:                                               ; preds = %7, %3, %33
  %39 = phi float [ %37, %33 ], [ 0.000000e+00, %3 ], [ %20, %7 ], !dbg !57
  ret float %39, !dbg !58

40:                                               ; preds = %28
  resume { ptr, i32 } %29, !dbg !52

41:                                               ; preds = %22
  unreachable
}

declare i32 @__gxx_personality_v0(...)

declare ptr @__cxa_allocate_exception(i64) local_unnamed_addr

; Function Attrs: cold noreturn
declare void @__cxa_throw(ptr, ptr, ptr) local_unnamed_addr #2

; Function Attrs: nofree nosync nounwind memory(none)
declare i32 @llvm.eh.typeid.for.p0(ptr) #3

declare ptr @__cxa_begin_catch(ptr) local_unnamed_addr

declare void @__cxa_end_catch() local_unnamed_addr

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable
define dso_local void @_Z10double_allPiPKil(ptr noundef writeonly captures(none) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #4 !dbg !59 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !60), !dbg !63
  %4 = icmp sgt i64 %2, 0, !dbg !64
  br i1 %4, label %5, label %13, !dbg !67

5:                                                ; preds = %3, %5
  %6 = phi i64 [ %11, %5 ], [ 0, %3 ]
  %7 = getelementptr inbounds nuw i32, ptr %1, i64 %6, !dbg !68
  %8 = load i32, ptr %7, align 4, !dbg !68, !tbaa !14, !noalias !60
  %9 = shl nsw i32 %8, 1, !dbg !69
  %10 = getelementptr inbounds nuw i32, ptr %0, i64 %6, !dbg !70
  store i32 %9, ptr %10, align 4, !dbg !71, !tbaa !14, !alias.scope !60
  %11 = add nuw nsw i64 %6, 1, !dbg !72
  %12 = icmp eq i64 %11, %2, !dbg !73
  br i1 %12, label %13, label %5, !dbg !74, !llvm.loop !75

13:                                               ; preds = %5, %3
  ret void, !dbg !78
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local noundef x86_fp80 @_Z8wide_sumPKei(ptr noundef readonly captures(none) %0, i32 noundef %1) local_unnamed_addr #0 !dbg !79 {
  %3 = icmp sgt i32 %1, 0, !dbg !80
  br i1 %3, label %4, label %6, !dbg !81

4:                                                ; preds = %2
  %5 = zext nneg i32 %1 to i64, !dbg !82
  br label %8, !dbg !83

6:                                                ; preds = %8, %2
  %7 = phi x86_fp80 [ 0xK3FFE8000000000000000, %2 ], [ %13, %8 ], !dbg !84
  ret x86_fp80 %7, !dbg !85

8:                                                ; preds = %4, %8
  %9 = phi i64 [ 0, %4 ], [ %14, %8 ]
  %10 = phi x86_fp80 [ 0xK3FFE8000000000000000, %4 ], [ %13, %8 ]
  %11 = getelementptr inbounds nuw x86_fp80, ptr %0, i64 %9, !dbg !86
  %12 = load x86_fp80, ptr %11, align 16, !dbg !86, !tbaa !87
  %13 = fadd x86_fp80 %10, %12, !dbg !89
  %14 = add nuw nsw i64 %9, 1, !dbg !90
  %15 = icmp eq i64 %14, %5, !dbg !82
  br i1 %15, label %6, label %8, !dbg !91, !llvm.loop !92
}

; Function Attrs: nounwind
declare void @_ZN5ShapeD2Ev(ptr noundef nonnull align 8 dereferenceable(8)) unnamed_addr #5

; Function Attrs: inlinehint mustprogress nounwind uwtable
define linkonce_odr dso_local void @_ZN6SquareD0Ev(ptr noundef nonnull align 8 dereferenceable(12) %0) unnamed_addr #6 comdat align 2 !dbg !94 {
  tail call void @_ZN5ShapeD2Ev(ptr noundef nonnull align 8 dereferenceable(12) %0) #9, !dbg !95
  tail call void @_ZdlPvm(ptr noundef nonnull %0, i64 noundef 16) #11, !dbg !95
  ret void, !dbg !96
}

; Function Attrs: nobuiltin nounwind
declare !dbg !97 void @_ZdlPvm(ptr noundef, i64 noundef) local_unnamed_addr #7

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #8

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #2 = { cold noreturn }
attributes #3 = { nofree nosync nounwind memory(none) }
attributes #4 = { mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #6 = { inlinehint mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #7 = { nobuiltin nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #8 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #9 = { nounwind }
attributes #10 = { noreturn }
attributes #11 = { builtin nounwind }

!llvm.dbg.cu = !{!4}
!llvm.module.flags = !{!6, !7, !8, !9, !10, !11, !12}
!llvm.ident = !{!13}
!llvm.errno.tbaa = !{!14}

!0 = !{i64 16, !"_ZTS5Shape"}
!1 = !{i64 32, !"_ZTSM5ShapeKFfvE.virtual"}
!2 = !{i64 16, !"_ZTS6Square"}
!3 = !{i64 32, !"_ZTSM6SquareKFfvE.virtual"}
!4 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !5, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!5 = !DIFile(filename: "shapes.cpp", directory: ".", checksumkind: CSK_MD5, checksum: "70773240237b7f60bd17567a63b67358")
!6 = !{i32 7, !"Dwarf Version", i32 5}
!7 = !{i32 2, !"Debug Info Version", i32 3}
!8 = !{i32 1, !"wchar_size", i32 4}
!9 = !{i32 8, !"PIC Level", i32 2}
!10 = !{i32 7, !"PIE Level", i32 2}
!11 = !{i32 7, !"uwtable", i32 2}
!12 = !{i32 1, !"EnableSplitLTOUnit", i32 0}
!13 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!14 = !{!15, !15, i64 0}
!15 = !{!"int", !16, i64 0}
!16 = !{!"omnipotent char", !17, i64 0}
!17 = !{!"Simple C++ TBAA"}
!18 = distinct !DISubprogram(name: "area", scope: !5, file: !5, line: 12, type: !19, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !4, keyInstructions: true)
!19 = !DISubroutineType(types: !20)
!20 = !{}
!21 = !DILocation(line: 12, column: 37, scope: !18)
!22 = !{!23, !25, i64 8}
!23 = !{!"_ZTS6Square", !24, i64 0, !25, i64 8}
!24 = !{!"_ZTS5Shape"}
!25 = !{!"float", !16, i64 0}
!26 = !DILocation(line: 12, column: 42, scope: !18, atomGroup: 1, atomRank: 2)
!27 = !DILocation(line: 12, column: 30, scope: !18, atomGroup: 1, atomRank: 1)
!28 = distinct !DISubprogram(name: "total_area", scope: !5, file: !5, line: 16, type: !19, scopeLine: 16, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !4, keyInstructions: true)
!29 = !DILocation(line: 19, column: 23, scope: !28, atomGroup: 13, atomRank: 1)
!30 = !DILocation(line: 19, column: 5, scope: !28, atomGroup: 14, atomRank: 1)
!31 = !DILocation(line: 19, column: 23, scope: !28, atomGroup: 3, atomRank: 1)
!32 = !DILocation(line: 19, column: 5, scope: !28)
!33 = !DILocation(line: 19, column: 29, scope: !28, atomGroup: 7, atomRank: 2)
!34 = !DILocation(line: 19, column: 5, scope: !28, atomGroup: 4, atomRank: 1)
!35 = distinct !{!35, !32, !36, !37}
!36 = !DILocation(line: 22, column: 5, scope: !28)
!37 = !{!"llvm.loop.mustprogress"}
!38 = !DILocation(line: 20, column: 16, scope: !28)
!39 = !{!40, !40, i64 0}
!40 = !{!"p1 _ZTS5Shape", !41, i64 0}
!41 = !{!"any pointer", !16, i64 0}
!42 = !DILocation(line: 20, column: 27, scope: !28)
!43 = !{!44, !44, i64 0}
!44 = !{!"vtable pointer", !17, i64 0}
!45 = !DILocation(line: 20, column: 13, scope: !28, atomGroup: 5, atomRank: 2)
!46 = !DILocation(line: 21, column: 17, scope: !28, atomGroup: 6, atomRank: 2)
!47 = !DILocation(line: 21, column: 17, scope: !28, atomGroup: 6, atomRank: 1)
!48 = !DILocation(line: 21, column: 25, scope: !28)
!49 = !DILocation(line: 21, column: 39, scope: !28)
!50 = !{!51, !25, i64 0}
!51 = !{!"_ZTS8TooLarge", !25, i64 0}
!52 = !DILocation(line: 28, column: 1, scope: !28)
!53 = !DILocation(line: 23, column: 3, scope: !28)
!54 = !DILocation(line: 24, column: 5, scope: !28, atomGroup: 9, atomRank: 2)
!55 = !DILocation(line: 25, column: 14, scope: !28, atomGroup: 10, atomRank: 2)
!56 = !DILocation(line: 26, column: 3, scope: !28)
!57 = !DILocation(line: 0, scope: !28)
!58 = !DILocation(line: 28, column: 1, scope: !28, atomGroup: 12, atomRank: 1)
!59 = distinct !DISubprogram(name: "double_all", scope: !5, file: !5, line: 34, type: !19, scopeLine: 34, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !4, keyInstructions: true)
!60 = !{!61}
!61 = distinct !{!61, !62, !"_ZL5scaleIiEvPT_PKS0_S0_l: argument 0"}
!62 = distinct !{!62, !"_ZL5scaleIiEvPT_PKS0_S0_l"}
!63 = !DILocation(line: 34, column: 52, scope: !59)
!64 = !DILocation(line: 31, column: 22, scope: !65, inlinedAt: !66, atomGroup: 15, atomRank: 1)
!65 = distinct !DISubprogram(name: "scale<int>", scope: !5, file: !5, line: 30, type: !19, scopeLine: 30, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !4, keyInstructions: true)
!66 = distinct !DILocation(line: 34, column: 52, scope: !59)
!67 = !DILocation(line: 31, column: 3, scope: !65, inlinedAt: !66, atomGroup: 16, atomRank: 1)
!68 = !DILocation(line: 31, column: 41, scope: !65, inlinedAt: !66)
!69 = !DILocation(line: 31, column: 47, scope: !65, inlinedAt: !66, atomGroup: 4, atomRank: 2)
!70 = !DILocation(line: 31, column: 32, scope: !65, inlinedAt: !66)
!71 = !DILocation(line: 31, column: 39, scope: !65, inlinedAt: !66, atomGroup: 4, atomRank: 1)
!72 = !DILocation(line: 31, column: 28, scope: !65, inlinedAt: !66, atomGroup: 5, atomRank: 2)
!73 = !DILocation(line: 31, column: 22, scope: !65, inlinedAt: !66, atomGroup: 2, atomRank: 1)
!74 = !DILocation(line: 31, column: 3, scope: !65, inlinedAt: !66, atomGroup: 3, atomRank: 1)
!75 = distinct !{!75, !76, !77, !37}
!76 = !DILocation(line: 31, column: 3, scope: !65, inlinedAt: !66)
!77 = !DILocation(line: 31, column: 49, scope: !65, inlinedAt: !66)
!78 = !DILocation(line: 34, column: 74, scope: !59, atomGroup: 1, atomRank: 1)
!79 = distinct !DISubprogram(name: "wide_sum", scope: !5, file: !5, line: 36, type: !19, scopeLine: 36, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !4, keyInstructions: true)
!80 = !DILocation(line: 38, column: 21, scope: !79, atomGroup: 17, atomRank: 1)
!81 = !DILocation(line: 38, column: 3, scope: !79, atomGroup: 18, atomRank: 1)
!82 = !DILocation(line: 38, column: 21, scope: !79, atomGroup: 3, atomRank: 1)
!83 = !DILocation(line: 38, column: 3, scope: !79)
!84 = !DILocation(line: 0, scope: !79)
!85 = !DILocation(line: 39, column: 3, scope: !79, atomGroup: 9, atomRank: 1)
!86 = !DILocation(line: 38, column: 38, scope: !79)
!87 = !{!88, !88, i64 0}
!88 = !{!"long double", !16, i64 0}
!89 = !DILocation(line: 38, column: 35, scope: !79, atomGroup: 5, atomRank: 2)
!90 = !DILocation(line: 38, column: 27, scope: !79, atomGroup: 6, atomRank: 2)
!91 = !DILocation(line: 38, column: 3, scope: !79, atomGroup: 4, atomRank: 1)
!92 = distinct !{!92, !83, !93, !37}
!93 = !DILocation(line: 38, column: 41, scope: !79)
!94 = distinct !DISubprogram(name: "~Square", scope: !5, file: !5, line: 7, type: !19, scopeLine: 7, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !4, keyInstructions: true)
!95 = !DILocation(line: 7, column: 8, scope: !94)
!96 = !DILocation(line: 7, column: 8, scope: !94, atomGroup: 1, atomRank: 1)
!97 = !DISubprogram(name: "operator delete", scope: !5, file: !5, type: !19, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)

^0 = module: (path: "[Regular LTO]", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "_ZTS8TooLarge", summaries: (variable: (module: ^0, flags: (linkage: linkonce_odr, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), varFlags: (readonly: 0, writeonly: 0, constant: 1)))) ; guid = 884105274287256564
^2 = gv: (name: "__gxx_personality_v0") ; guid = 1233668236132380018
^3 = gv: (name: "_ZdlPvm") ; guid = 2054777859222858863
^4 = gv: (name: "__cxa_begin_catch") ; guid = 2822380080272388849
^5 = gv: (name: "_Z10total_areaPKP5ShapeiPi", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 40, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 0, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 0, mayThrow: 1, hasUnknownCall: 1, mustBeUnreachable: 0), calls: ((callee: ^19, tail: 1), (callee: ^13), (callee: ^4, tail: 1), (callee: ^10, tail: 1)), refs: (^2, ^17)))) ; guid = 3784230567732242488
^6 = gv: (name: "_ZN5ShapeD2Ev") ; guid = 5609283783287281456
^7 = gv: (name: "_ZTS6Square", summaries: (variable: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), varFlags: (readonly: 1, writeonly: 0, constant: 1)))) ; guid = 6480562933840436825
^8 = gv: (name: "_ZNK6Square4areaEv", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 4, funcFlags: (readNone: 0, readOnly: 1, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 7014508796729726099
^9 = gv: (name: "_Z8wide_sumPKei", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 14, funcFlags: (readNone: 0, readOnly: 1, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 8733010880588145815
^10 = gv: (name: "__cxa_end_catch") ; guid = 10158920175350430535
^11 = gv: (name: "_Z10double_allPiPKil", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 13, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 10336110545666169014
^12 = gv: (name: "_ZTVN10__cxxabiv120__si_class_type_infoE") ; guid = 10873349890511596996
^13 = gv: (name: "__cxa_throw") ; guid = 11744965366672030630
^14 = gv: (name: "_ZTV6Square", summaries: (variable: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), varFlags: (readonly: 1, writeonly: 0, constant: 1, vcall_visibility: 0), vTableFuncs: ((virtFunc: ^6, offset: 16), (virtFunc: ^15, offset: 24), (virtFunc: ^8, offset: 32)), refs: (^16, ^6, ^15, ^8)))) ; guid = 12000453037716975893
^15 = gv: (name: "_ZN6SquareD0Ev", summaries: (function: (module: ^0, flags: (linkage: linkonce_odr, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 1, importType: definition), insts: 3, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 0, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0), calls: ((callee: ^6, relbf: 256, tail: 1), (callee: ^3, relbf: 256, tail: 1))))) ; guid = 13179826717808492193
^16 = gv: (name: "_ZTI6Square", summaries: (variable: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), varFlags: (readonly: 1, writeonly: 0, constant: 1), refs: (^7, ^18, ^12)))) ; guid = 13230415865853361137
^17 = gv: (name: "_ZTI8TooLarge", summaries: (variable: (module: ^0, flags: (linkage: linkonce_odr, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), varFlags: (readonly: 0, writeonly: 0, constant: 1), refs: (^1, ^20)))) ; guid = 14474596240533533576
^18 = gv: (name: "_ZTI5Shape") ; guid = 14534566738853771329
^19 = gv: (name: "__cxa_allocate_exception") ; guid = 15475840464582149017
^20 = gv: (name: "_ZTVN10__cxxabiv117__class_type_infoE") ; guid = 16105443863886496782
^21 = typeidCompatibleVTable: (name: "_ZTS5Shape", summary: ((offset: 16, ^14))) ; guid = 14923871475266172186
^22 = typeidCompatibleVTable: (name: "_ZTS6Square", summary: ((offset: 16, ^14))) ; guid = 6480562933840436825
^23 = typeidCompatibleVTable: (name: "_ZTSM5ShapeKFfvE.virtual", summary: ((offset: 32, ^14))) ; guid = 8297294731453812464
^24 = typeidCompatibleVTable: (name: "_ZTSM6SquareKFfvE.virtual", summary: ((offset: 32, ^14))) ; guid = 2834346409378160146
^25 = blockcount: 0
