; ModuleID = 'blas.c'
source_filename = "blas.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local float @dot(ptr noundef readonly captures(none) %a, ptr noundef readonly captures(none) %b, i64 noundef %n) local_unnamed_addr #0 !dbg !14 {
entry:
  %cmp6.not = icmp eq i64 %n, 0, !dbg !17
  br i1 %cmp6.not, label %for.cond.cleanup, label %for.body, !dbg !18

for.cond.cleanup:                                 ; preds = %for.body, %entry
  %s.0.lcssa = phi float [ 0.000000e+00, %entry ], [ %2, %for.body ], !dbg !19
  ret float %s.0.lcssa, !dbg !20

for.body:                                         ; preds = %entry, %for.body
  %i.08 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %s.07 = phi float [ %2, %for.body ], [ 0.000000e+00, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.08, !dbg !21
  %0 = load float, ptr %arrayidx, align 4, !dbg !21, !tbaa !22
  %arrayidx1 = getelementptr inbounds nuw float, ptr %b, i64 %i.08, !dbg !24
  %1 = load float, ptr %arrayidx1, align 4, !dbg !24, !tbaa !22
  %2 = tail call reassoc float @llvm.fmuladd.f32(float %0, float %1, float %s.07), !dbg !25
  %inc = add nuw i64 %i.08, 1, !dbg !26
  %exitcond.not = icmp eq i64 %inc, %n, !dbg !27
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !28, !llvm.loop !29
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #1

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @axpy(ptr noundef captures(none) %y, ptr noundef readonly captures(none) %x, double noundef %alpha, i64 noundef %n) local_unnamed_addr #2 !dbg !33 {
entry:
  %cmp5.not = icmp eq i64 %n, 0, !dbg !34
  br i1 %cmp5.not, label %for.cond.cleanup, label %for.body, !dbg !35

for.cond.cleanup:                                 ; preds = %for.body, %entry
  ret void, !dbg !36

for.body:                                         ; preds = %entry, %for.body
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw double, ptr %x, i64 %i.06, !dbg !37
  %0 = load double, ptr %arrayidx, align 8, !dbg !37, !tbaa !38
  %arrayidx1 = getelementptr inbounds nuw double, ptr %y, i64 %i.06, !dbg !40
  %1 = load double, ptr %arrayidx1, align 8, !dbg !41, !tbaa !38
  %2 = tail call double @llvm.fmuladd.f64(double %alpha, double %0, double %1), !dbg !42
  store double %2, ptr %arrayidx1, align 8, !dbg !43, !tbaa !38
  %inc = add nuw i64 %i.06, 1, !dbg !44
  %exitcond.not = icmp eq i64 %inc, %n, !dbg !45
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !46, !llvm.loop !47
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #1

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @histogram(ptr noalias noundef captures(none) %bins, ptr noalias noundef readonly captures(none) %samples, i64 noundef %n) local_unnamed_addr #2 !dbg !50 {
entry:
  %cmp5.not = icmp eq i64 %n, 0, !dbg !51
  br i1 %cmp5.not, label %for.cond.cleanup, label %for.body, !dbg !52

for.cond.cleanup:                                 ; preds = %for.body, %entry
  ret void, !dbg !53

for.body:                                         ; preds = %entry, %for.body
  %i.06 = phi i64 [ %inc2, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %samples, i64 %i.06, !dbg !54
  %0 = load i8, ptr %arrayidx, align 1, !dbg !54, !tbaa !55
  %idxprom = zext i8 %0 to i64, !dbg !56
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %bins, i64 %idxprom, !dbg !56
  %1 = load i32, ptr %arrayidx1, align 4, !dbg !57, !tbaa !10
  %inc = add i32 %1, 1, !dbg !58
  store i32 %inc, ptr %arrayidx1, align 4, !dbg !59, !tbaa !10
  %inc2 = add nuw i64 %i.06, 1, !dbg !60
  %exitcond.not = icmp eq i64 %inc2, %n, !dbg !61
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !62, !llvm.loop !63
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="skylake-avx512" "target-features"="+adx,+aes,+avx,+avx2,+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512vl,+bmi,+bmi2,+clflushopt,+clwb,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+invpcid,+lzcnt,+mmx,+movbe,+pclmul,+pku,+popcnt,+prfchw,+rdrnd,+rdseed,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave,+xsavec,+xsaveopt,+xsaves" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="skylake-avx512" "target-features"="+adx,+aes,+avx,+avx2,+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512vl,+bmi,+bmi2,+clflushopt,+clwb,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fsgsbase,+fxsr,+invpcid,+lzcnt,+mmx,+movbe,+pclmul,+pku,+popcnt,+prfchw,+rdrnd,+rdseed,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave,+xsavec,+xsaveopt,+xsaves" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "blas.c", directory: ".", checksumkind: CSK_MD5, checksum: "dc86a32fb89250604066d3be5c880e23")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 1, !"EnableSplitLTOUnit", i32 0}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C/C++ TBAA"}
!14 = distinct !DISubprogram(name: "dot", scope: !1, file: !1, line: 5, type: !15, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{}
!17 = !DILocation(line: 8, column: 24, scope: !14, atomGroup: 10, atomRank: 1)
!18 = !DILocation(line: 8, column: 3, scope: !14, atomGroup: 11, atomRank: 1)
!19 = !DILocation(line: 0, scope: !14)
!20 = !DILocation(line: 10, column: 3, scope: !14, atomGroup: 9, atomRank: 1)
!21 = !DILocation(line: 9, column: 10, scope: !14)
!22 = !{!23, !23, i64 0}
!23 = !{!"float", !12, i64 0}
!24 = !DILocation(line: 9, column: 17, scope: !14)
!25 = !DILocation(line: 9, column: 7, scope: !14, atomGroup: 5, atomRank: 2)
!26 = !DILocation(line: 8, column: 30, scope: !14, atomGroup: 6, atomRank: 2)
!27 = !DILocation(line: 8, column: 24, scope: !14, atomGroup: 3, atomRank: 1)
!28 = !DILocation(line: 8, column: 3, scope: !14, atomGroup: 4, atomRank: 1)
!29 = distinct !{!29, !30, !31, !32}
!30 = !DILocation(line: 8, column: 3, scope: !14)
!31 = !DILocation(line: 9, column: 20, scope: !14)
!32 = !{!"llvm.loop.mustprogress"}
!33 = distinct !DISubprogram(name: "axpy", scope: !1, file: !1, line: 13, type: !15, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!34 = !DILocation(line: 14, column: 24, scope: !33, atomGroup: 12, atomRank: 1)
!35 = !DILocation(line: 14, column: 3, scope: !33, atomGroup: 13, atomRank: 1)
!36 = !DILocation(line: 16, column: 1, scope: !33, atomGroup: 7, atomRank: 1)
!37 = !DILocation(line: 15, column: 21, scope: !33)
!38 = !{!39, !39, i64 0}
!39 = !{!"double", !12, i64 0}
!40 = !DILocation(line: 15, column: 5, scope: !33)
!41 = !DILocation(line: 15, column: 10, scope: !33)
!42 = !DILocation(line: 15, column: 10, scope: !33, atomGroup: 4, atomRank: 2)
!43 = !DILocation(line: 15, column: 10, scope: !33, atomGroup: 4, atomRank: 1)
!44 = !DILocation(line: 14, column: 30, scope: !33, atomGroup: 5, atomRank: 2)
!45 = !DILocation(line: 14, column: 24, scope: !33, atomGroup: 2, atomRank: 1)
!46 = !DILocation(line: 14, column: 3, scope: !33, atomGroup: 3, atomRank: 1)
!47 = distinct !{!47, !48, !49, !32}
!48 = !DILocation(line: 14, column: 3, scope: !33)
!49 = !DILocation(line: 15, column: 24, scope: !33)
!50 = distinct !DISubprogram(name: "histogram", scope: !1, file: !1, line: 18, type: !15, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!51 = !DILocation(line: 19, column: 24, scope: !50, atomGroup: 14, atomRank: 1)
!52 = !DILocation(line: 19, column: 3, scope: !50, atomGroup: 15, atomRank: 1)
!53 = !DILocation(line: 21, column: 1, scope: !50, atomGroup: 7, atomRank: 1)
!54 = !DILocation(line: 20, column: 10, scope: !50)
!55 = !{!12, !12, i64 0}
!56 = !DILocation(line: 20, column: 5, scope: !50)
!57 = !DILocation(line: 20, column: 21, scope: !50)
!58 = !DILocation(line: 20, column: 21, scope: !50, atomGroup: 4, atomRank: 2)
!59 = !DILocation(line: 20, column: 21, scope: !50, atomGroup: 4, atomRank: 1)
!60 = !DILocation(line: 19, column: 30, scope: !50, atomGroup: 5, atomRank: 2)
!61 = !DILocation(line: 19, column: 24, scope: !50, atomGroup: 2, atomRank: 1)
!62 = !DILocation(line: 19, column: 3, scope: !50, atomGroup: 3, atomRank: 1)
!63 = distinct !{!63, !64, !57, !32}
!64 = !DILocation(line: 19, column: 3, scope: !50)

^0 = module: (path: "[Regular LTO]", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "dot", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 14, funcFlags: (readNone: 0, readOnly: 1, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 2425284631444515689
^2 = gv: (name: "histogram", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 14, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 5864566233726319549
^3 = gv: (name: "axpy", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 13, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 15169849093628510703
^4 = blockcount: 0
