; ModuleID = 'FIRModule'
source_filename = "FIRModule"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define void @axpy_(ptr noalias readonly captures(none) %0, ptr noalias readonly captures(none) %1, ptr noalias readonly captures(none) %2, ptr noalias captures(none) %3) local_unnamed_addr #0 !dbg !6 {
  %5 = load i32, ptr %0, align 4, !dbg !14, !tbaa !15
  %6 = icmp sgt i32 %5, 0, !dbg !21
  br i1 %6, label %.lr.ph, label %._crit_edge, !dbg !21

.lr.ph:                                           ; preds = %4
  %7 = load float, ptr %1, align 4, !tbaa !22
  %narrow = add nuw i32 %5, 1, !dbg !21
  %8 = zext i32 %narrow to i64, !dbg !21
  br label %9, !dbg !21

9:                                                ; preds = %.lr.ph, %9
  %indvars.iv = phi i64 [ 1, %.lr.ph ], [ %indvars.iv.next, %9 ]
  %10 = add nsw i64 %indvars.iv, -1, !dbg !24
  %11 = getelementptr float, ptr %3, i64 %10, !dbg !24
  %12 = load float, ptr %11, align 4, !dbg !24, !tbaa !25
  %13 = getelementptr float, ptr %2, i64 %10, !dbg !24
  %14 = load float, ptr %13, align 4, !dbg !24, !tbaa !27
  %15 = fmul contract float %7, %14, !dbg !24
  %16 = fadd contract float %12, %15, !dbg !24
  store float %16, ptr %11, align 4, !dbg !24, !tbaa !25
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg !24
  %exitcond.not = icmp eq i64 %indvars.iv.next, %8, !dbg !21
  br i1 %exitcond.not, label %._crit_edge, label %9, !dbg !21

._crit_edge:                                      ; preds = %9, %4
  ret void, !dbg !29
}

; Function Attrs: nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define void @halve_(ptr noalias readonly captures(none) %0) local_unnamed_addr #1 !dbg !30 {
  %2 = getelementptr i8, ptr %0, i64 32, !dbg !37
  %3 = load i64, ptr %2, align 8, !dbg !37, !tbaa !38
  %4 = icmp sgt i64 %3, 0, !dbg !42
  br i1 %4, label %.lr.ph, label %._crit_edge, !dbg !42

.lr.ph:                                           ; preds = %1
  %5 = getelementptr i8, ptr %0, i64 40, !dbg !37
  %6 = load i64, ptr %5, align 8, !tbaa !38
  %7 = load ptr, ptr %0, align 8, !tbaa !38
  br label %8, !dbg !42

8:                                                ; preds = %.lr.ph, %8
  %9 = phi i64 [ 1, %.lr.ph ], [ %15, %8 ]
  %10 = add nsw i64 %9, -1, !dbg !42
  %11 = mul nsw i64 %6, %10, !dbg !42
  %12 = getelementptr i8, ptr %7, i64 %11, !dbg !42
  %13 = load double, ptr %12, align 8, !dbg !42, !tbaa !43
  %14 = fmul contract double %13, 5.000000e-01, !dbg !42
  store double %14, ptr %12, align 8, !dbg !42, !tbaa !43
  %15 = add nuw i64 %9, 1, !dbg !42
  %exitcond.not = icmp eq i64 %9, %3, !dbg !42
  br i1 %exitcond.not, label %._crit_edge, label %8, !dbg !42

._crit_edge:                                      ; preds = %8, %1
  ret void, !dbg !47
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define void @column_sums_(ptr noalias readonly captures(none) %0, ptr noalias readonly captures(none) %1, ptr noalias readonly captures(none) %2, ptr noalias writeonly captures(none) %3) local_unnamed_addr #0 !dbg !48 {
  %5 = load i32, ptr %0, align 4, !dbg !54, !tbaa !55
  %6 = tail call i32 @llvm.smax.i32(i32 %5, i32 0), !dbg !54
  %7 = zext nneg i32 %6 to i64, !dbg !54
  %8 = load i32, ptr %1, align 4, !dbg !54, !tbaa !61
  %9 = icmp sgt i32 %8, 0, !dbg !63
  br i1 %9, label %.lr.ph7, label %._crit_edge8, !dbg !63

.lr.ph7:                                          ; preds = %4
  %10 = sext i32 %5 to i64
  %11 = icmp sgt i32 %5, 0
  %narrow = add nuw i32 %8, 1, !dbg !63
  %12 = zext i32 %narrow to i64, !dbg !63
  br label %13, !dbg !63

13:                                               ; preds = %.lr.ph7, %24
  %indvars.iv10 = phi i64 [ 1, %.lr.ph7 ], [ %indvars.iv.next11, %24 ]
  %14 = add nsw i64 %indvars.iv10, -1, !dbg !64
  %15 = getelementptr i32, ptr %3, i64 %14, !dbg !64
  store i32 0, ptr %15, align 4, !dbg !64, !tbaa !65
  br i1 %11, label %.lr.ph, label %24, !dbg !67

.lr.ph:                                           ; preds = %13
  %16 = mul nuw nsw i64 %14, %7
  %17 = getelementptr i32, ptr %2, i64 %16
  br label %18, !dbg !67

18:                                               ; preds = %.lr.ph, %18
  %indvars.iv = phi i64 [ 1, %.lr.ph ], [ %indvars.iv.next, %18 ], !dbg !68
  %19 = phi i32 [ 0, %.lr.ph ], [ %23, %18 ], !dbg !68
  %20 = getelementptr i32, ptr %17, i64 %indvars.iv, !dbg !68
  %21 = getelementptr i8, ptr %20, i64 -4, !dbg !68
  %22 = load i32, ptr %21, align 4, !dbg !68, !tbaa !69
  %23 = add i32 %22, %19, !dbg !68
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg !68
  %exitcond.not = icmp eq i64 %indvars.iv, %10, !dbg !67
  br i1 %exitcond.not, label %._crit_edge, label %18, !dbg !67

._crit_edge:                                      ; preds = %18
  store i32 %23, ptr %15, align 4, !dbg !68, !tbaa !65
  br label %24, !dbg !67

24:                                               ; preds = %._crit_edge, %13
  %indvars.iv.next11 = add nuw nsw i64 %indvars.iv10, 1, !dbg !71
  %exitcond13.not = icmp eq i64 %indvars.iv.next11, %12, !dbg !63
  br i1 %exitcond13.not, label %._crit_edge8, label %13, !dbg !63

._crit_edge8:                                     ; preds = %24, %4
  ret void, !dbg !72
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #2

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "target-cpu"="x86-64" }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.ident = !{!2}
!llvm.module.flags = !{!3, !4, !5}

!0 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !1, producer: "Debian flang version 22.1.8", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "arrays.f90", directory: ".")
!2 = !{!"Debian flang version 22.1.8"}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 8, !"PIC Level", i32 2}
!5 = !{i32 7, !"PIE Level", i32 2}
!6 = distinct !DISubprogram(name: "axpy", linkageName: "axpy_", scope: !1, file: !1, line: 2, type: !7, scopeLine: 2, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!7 = !DISubroutineType(cc: DW_CC_normal, types: !8)
!8 = !{null, !9, !10, !11, !11}
!9 = !DIBasicType(name: "integer", size: 32, encoding: DW_ATE_signed)
!10 = !DIBasicType(name: "real", size: 32, encoding: DW_ATE_float)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, elements: !12)
!12 = !{!13}
!13 = !DISubrange()
!14 = !DILocation(line: 4, column: 26, scope: !6)
!15 = !{!16, !16, i64 0}
!16 = !{!"dummy arg data/_QFaxpyEn", !17, i64 0}
!17 = !{!"dummy arg data", !18, i64 0}
!18 = !{!"any data access", !19, i64 0}
!19 = !{!"any access", !20, i64 0}
!20 = !{!"Flang function root _QPaxpy"}
!21 = !DILocation(line: 6, column: 3, scope: !6)
!22 = !{!23, !23, i64 0}
!23 = !{!"dummy arg data/_QFaxpyEa", !17, i64 0}
!24 = !DILocation(line: 7, column: 5, scope: !6)
!25 = !{!26, !26, i64 0}
!26 = !{!"dummy arg data/_QFaxpyEy", !17, i64 0}
!27 = !{!28, !28, i64 0}
!28 = !{!"dummy arg data/_QFaxpyEx", !17, i64 0}
!29 = !DILocation(line: 9, column: 1, scope: !6)
!30 = distinct !DISubprogram(name: "halve", linkageName: "halve_", scope: !1, file: !1, line: 11, type: !31, scopeLine: 11, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!31 = !DISubroutineType(cc: DW_CC_normal, types: !32)
!32 = !{null, !33}
!33 = !DICompositeType(tag: DW_TAG_array_type, baseType: !34, elements: !35, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref))
!34 = !DIBasicType(name: "real(kind=8)", size: 64, encoding: DW_ATE_float)
!35 = !{!36}
!36 = !DISubrange(count: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 32, DW_OP_deref), stride: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 40, DW_OP_deref))
!37 = !DILocation(line: 12, column: 29, scope: !30)
!38 = !{!39, !39, i64 0}
!39 = !{!"descriptor member", !40, i64 0}
!40 = !{!"any access", !41, i64 0}
!41 = !{!"Flang function root _QPhalve"}
!42 = !DILocation(line: 13, column: 3, scope: !30)
!43 = !{!44, !44, i64 0}
!44 = !{!"dummy arg data/_QFhalveEx", !45, i64 0}
!45 = !{!"dummy arg data", !46, i64 0}
!46 = !{!"any data access", !40, i64 0}
!47 = !DILocation(line: 14, column: 1, scope: !30)
!48 = distinct !DISubprogram(name: "column_sums", linkageName: "column_sums_", scope: !1, file: !1, line: 16, type: !49, scopeLine: 16, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!49 = !DISubroutineType(cc: DW_CC_normal, types: !50)
!50 = !{null, !9, !9, !51, !53}
!51 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, elements: !52)
!52 = !{!13, !13}
!53 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, elements: !12)
!54 = !DILocation(line: 17, column: 32, scope: !48)
!55 = !{!56, !56, i64 0}
!56 = !{!"dummy arg data/_QFcolumn_sumsEm", !57, i64 0}
!57 = !{!"dummy arg data", !58, i64 0}
!58 = !{!"any data access", !59, i64 0}
!59 = !{!"any access", !60, i64 0}
!60 = !{!"Flang function root _QPcolumn_sums"}
!61 = !{!62, !62, i64 0}
!62 = !{!"dummy arg data/_QFcolumn_sumsEn", !57, i64 0}
!63 = !DILocation(line: 19, column: 3, scope: !48)
!64 = !DILocation(line: 20, column: 5, scope: !48)
!65 = !{!66, !66, i64 0}
!66 = !{!"dummy arg data/_QFcolumn_sumsEs", !57, i64 0}
!67 = !DILocation(line: 21, column: 5, scope: !48)
!68 = !DILocation(line: 22, column: 7, scope: !48)
!69 = !{!70, !70, i64 0}
!70 = !{!"dummy arg data/_QFcolumn_sumsEa", !57, i64 0}
!71 = !DILocation(line: 23, column: 5, scope: !48)
!72 = !DILocation(line: 25, column: 1, scope: !48)
