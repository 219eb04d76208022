; ModuleID = 'sample.c'
source_filename = "sample.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @saxpy(ptr noalias noundef captures(none) %y, ptr noalias noundef readonly captures(none) %x, float noundef %a, i64 noundef %n) local_unnamed_addr #0 !dbg !14 {
entry:
  %cmp5 = icmp sgt i64 %n, 0, !dbg !17
  br i1 %cmp5, label %for.body, label %for.cond.cleanup, !dbg !18

for.cond.cleanup:                                 ; preds = %for.body, %entry
  ret void, !dbg !19

for.body:                                         ; preds = %entry, %for.body
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %x, i64 %i.06, !dbg !20
  %0 = load float, ptr %arrayidx, align 4, !dbg !20, !tbaa !21
  %arrayidx1 = getelementptr inbounds nuw float, ptr %y, i64 %i.06, !dbg !23
  %1 = load float, ptr %arrayidx1, align 4, !dbg !24, !tbaa !21
  %2 = tail call float @llvm.fmuladd.f32(float %a, float %0, float %1), !dbg !25
  store float %2, ptr %arrayidx1, align 4, !dbg !26, !tbaa !21
  %inc = add nuw nsw i64 %i.06, 1, !dbg !27
  %exitcond.not = icmp eq i64 %inc, %n, !dbg !28
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !29, !llvm.loop !30
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #1

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i32 @sum(ptr noundef readonly captures(none) %x, i64 noundef %n) local_unnamed_addr #2 !dbg !34 {
entry:
  %cmp4 = icmp sgt i64 %n, 0, !dbg !35
  br i1 %cmp4, label %for.body, label %for.cond.cleanup, !dbg !36

for.cond.cleanup:                                 ; preds = %for.body, %entry
  %total.0.lcssa = phi i32 [ 0, %entry ], [ %add, %for.body ], !dbg !37
  ret i32 %total.0.lcssa, !dbg !38

for.body:                                         ; preds = %entry, %for.body
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %total.05 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %x, i64 %i.06, !dbg !39
  %0 = load i32, ptr %arrayidx, align 4, !dbg !39, !tbaa !10
  %add = add nsw i32 %0, %total.05, !dbg !40
  %inc = add nuw nsw i64 %i.06, 1, !dbg !41
  %exitcond.not = icmp eq i64 %inc, %n, !dbg !42
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !43, !llvm.loop !44
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @chase(ptr noundef captures(none) %a, ptr noundef readonly captures(none) %next, i64 noundef %n) local_unnamed_addr #0 !dbg !47 {
entry:
  %cmp4 = icmp sgt i64 %n, 0, !dbg !48
  br i1 %cmp4, label %for.body, label %for.cond.cleanup, !dbg !49

for.cond.cleanup:                                 ; preds = %for.body, %entry
  ret void, !dbg !50

for.body:                                         ; preds = %entry, %for.body
  %i.05 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %next, i64 %i.05, !dbg !51
  %0 = load i32, ptr %arrayidx, align 4, !dbg !51, !tbaa !10
  %idxprom = sext i32 %0 to i64, !dbg !52
  %arrayidx1 = getelementptr inbounds i32, ptr %a, i64 %idxprom, !dbg !52
  %1 = load i32, ptr %arrayidx1, align 4, !dbg !53, !tbaa !10
  %add = add nsw i32 %1, 1, !dbg !54
  store i32 %add, ptr %arrayidx1, align 4, !dbg !55, !tbaa !10
  %inc = add nuw nsw i64 %i.05, 1, !dbg !56
  %exitcond.not = icmp eq i64 %inc, %n, !dbg !57
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !58, !llvm.loop !59
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @clip(ptr noundef writeonly captures(none) %out, ptr noundef readonly captures(none) %in, i64 noundef %n) local_unnamed_addr #0 !dbg !62 {
entry:
  %cmp9 = icmp sgt i64 %n, 0, !dbg !63
  br i1 %cmp9, label %for.body, label %for.cond.cleanup, !dbg !64

for.cond.cleanup:                                 ; preds = %for.inc, %entry
  ret void, !dbg !65

for.body:                                         ; preds = %entry, %for.inc
  %i.010 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %in, i64 %i.010, !dbg !66
  %0 = load i32, ptr %arrayidx, align 4, !dbg !66, !tbaa !10
  %cmp1 = icmp sgt i32 %0, 0, !dbg !67
  br i1 %cmp1, label %if.then, label %for.inc, !dbg !68

if.then:                                          ; preds = %for.body
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %out, i64 %i.010, !dbg !69
  store i32 %0, ptr %arrayidx3, align 4, !dbg !70, !tbaa !10
  br label %for.inc, !dbg !69

for.inc:                                          ; preds = %for.body, %if.then
  %inc = add nuw nsw i64 %i.010, 1, !dbg !71
  %exitcond.not = icmp eq i64 %inc, %n, !dbg !72
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !73, !llvm.loop !74
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @twice(ptr noalias noundef captures(none) %a, ptr noalias noundef captures(none) %b, i64 noundef %n) local_unnamed_addr #0 !dbg !77 {
entry:
  %cmp16 = icmp sgt i64 %n, 0, !dbg !78
  br i1 %cmp16, label %for.body, label %for.cond.cleanup4, !dbg !79

for.body:                                         ; preds = %entry, %for.body
  %i.017 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.017, !dbg !80
  %0 = load i32, ptr %arrayidx, align 4, !dbg !81, !tbaa !10
  %mul = mul nsw i32 %0, 3, !dbg !82
  store i32 %mul, ptr %arrayidx, align 4, !dbg !83, !tbaa !10
  %inc = add nuw nsw i64 %i.017, 1, !dbg !84
  %exitcond.not = icmp eq i64 %inc, %n, !dbg !85
  br i1 %exitcond.not, label %for.body5, label %for.body, !dbg !86, !llvm.loop !87

for.cond.cleanup4:                                ; preds = %for.body5, %entry
  ret void, !dbg !90

for.body5:                                        ; preds = %for.body, %for.body5
  %i1.019 = phi i64 [ %inc9, %for.body5 ], [ 0, %for.body ]
  %arrayidx6 = getelementptr inbounds nuw i16, ptr %b, i64 %i1.019, !dbg !91
  %1 = load i16, ptr %arrayidx6, align 2, !dbg !92, !tbaa !93
  %add = add i16 %1, 1, !dbg !95
  store i16 %add, ptr %arrayidx6, align 2, !dbg !96, !tbaa !93
  %inc9 = add nuw nsw i64 %i1.019, 1, !dbg !97
  %exitcond20.not = icmp eq i64 %inc9, %n, !dbg !98
  br i1 %exitcond20.not, label %for.cond.cleanup4, label %for.body5, !dbg !99, !llvm.loop !100
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "sample.c", directory: ".", checksumkind: CSK_MD5, checksum: "cd1ba9a01f25605297e880603afc4ca4")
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
!14 = distinct !DISubprogram(name: "saxpy", scope: !1, file: !1, line: 5, type: !15, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{}
!17 = !DILocation(line: 6, column: 22, scope: !14, atomGroup: 14, atomRank: 1)
!18 = !DILocation(line: 6, column: 3, scope: !14, atomGroup: 15, atomRank: 1)
!19 = !DILocation(line: 8, column: 1, scope: !14, atomGroup: 7, atomRank: 1)
!20 = !DILocation(line: 7, column: 17, scope: !14)
!21 = !{!22, !22, i64 0}
!22 = !{!"float", !12, i64 0}
!23 = !DILocation(line: 7, column: 5, scope: !14)
!24 = !DILocation(line: 7, column: 10, scope: !14)
!25 = !DILocation(line: 7, column: 10, scope: !14, atomGroup: 4, atomRank: 2)
!26 = !DILocation(line: 7, column: 10, scope: !14, atomGroup: 4, atomRank: 1)
!27 = !DILocation(line: 6, column: 28, scope: !14, atomGroup: 5, atomRank: 2)
!28 = !DILocation(line: 6, column: 22, scope: !14, atomGroup: 2, atomRank: 1)
!29 = !DILocation(line: 6, column: 3, scope: !14, atomGroup: 3, atomRank: 1)
!30 = distinct !{!30, !31, !32, !33}
!31 = !DILocation(line: 6, column: 3, scope: !14)
!32 = !DILocation(line: 7, column: 20, scope: !14)
!33 = !{!"llvm.loop.mustprogress"}
!34 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 10, type: !15, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!35 = !DILocation(line: 12, column: 22, scope: !34, atomGroup: 16, atomRank: 1)
!36 = !DILocation(line: 12, column: 3, scope: !34, atomGroup: 17, atomRank: 1)
!37 = !DILocation(line: 0, scope: !34)
!38 = !DILocation(line: 14, column: 3, scope: !34, atomGroup: 9, atomRank: 1)
!39 = !DILocation(line: 13, column: 14, scope: !34)
!40 = !DILocation(line: 13, column: 11, scope: !34, atomGroup: 5, atomRank: 2)
!41 = !DILocation(line: 12, column: 28, scope: !34, atomGroup: 6, atomRank: 2)
!42 = !DILocation(line: 12, column: 22, scope: !34, atomGroup: 3, atomRank: 1)
!43 = !DILocation(line: 12, column: 3, scope: !34, atomGroup: 4, atomRank: 1)
!44 = distinct !{!44, !45, !46, !33}
!45 = !DILocation(line: 12, column: 3, scope: !34)
!46 = !DILocation(line: 13, column: 17, scope: !34)
!47 = distinct !DISubprogram(name: "chase", scope: !1, file: !1, line: 17, type: !15, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!48 = !DILocation(line: 18, column: 22, scope: !47, atomGroup: 18, atomRank: 1)
!49 = !DILocation(line: 18, column: 3, scope: !47, atomGroup: 19, atomRank: 1)
!50 = !DILocation(line: 20, column: 1, scope: !47, atomGroup: 7, atomRank: 1)
!51 = !DILocation(line: 19, column: 7, scope: !47)
!52 = !DILocation(line: 19, column: 5, scope: !47)
!53 = !DILocation(line: 19, column: 16, scope: !47)
!54 = !DILocation(line: 19, column: 16, scope: !47, atomGroup: 4, atomRank: 2)
!55 = !DILocation(line: 19, column: 16, scope: !47, atomGroup: 4, atomRank: 1)
!56 = !DILocation(line: 18, column: 28, scope: !47, atomGroup: 5, atomRank: 2)
!57 = !DILocation(line: 18, column: 22, scope: !47, atomGroup: 2, atomRank: 1)
!58 = !DILocation(line: 18, column: 3, scope: !47, atomGroup: 3, atomRank: 1)
!59 = distinct !{!59, !60, !61, !33}
!60 = !DILocation(line: 18, column: 3, scope: !47)
!61 = !DILocation(line: 19, column: 19, scope: !47)
!62 = distinct !DISubprogram(name: "clip", scope: !1, file: !1, line: 22, type: !15, scopeLine: 22, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!63 = !DILocation(line: 23, column: 22, scope: !62, atomGroup: 20, atomRank: 1)
!64 = !DILocation(line: 23, column: 3, scope: !62, atomGroup: 21, atomRank: 1)
!65 = !DILocation(line: 26, column: 1, scope: !62, atomGroup: 8, atomRank: 1)
!66 = !DILocation(line: 24, column: 9, scope: !62)
!67 = !DILocation(line: 24, column: 15, scope: !62, atomGroup: 4, atomRank: 2)
!68 = !DILocation(line: 24, column: 15, scope: !62, atomGroup: 4, atomRank: 1)
!69 = !DILocation(line: 25, column: 7, scope: !62)
!70 = !DILocation(line: 25, column: 14, scope: !62, atomGroup: 5, atomRank: 1)
!71 = !DILocation(line: 23, column: 28, scope: !62, atomGroup: 6, atomRank: 2)
!72 = !DILocation(line: 23, column: 22, scope: !62, atomGroup: 2, atomRank: 1)
!73 = !DILocation(line: 23, column: 3, scope: !62, atomGroup: 3, atomRank: 1)
!74 = distinct !{!74, !75, !76, !33}
!75 = !DILocation(line: 23, column: 3, scope: !62)
!76 = !DILocation(line: 25, column: 20, scope: !62)
!77 = distinct !DISubprogram(name: "twice", scope: !1, file: !1, line: 28, type: !15, scopeLine: 28, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!78 = !DILocation(line: 29, column: 22, scope: !77, atomGroup: 22, atomRank: 1)
!79 = !DILocation(line: 29, column: 3, scope: !77, atomGroup: 23, atomRank: 1)
!80 = !DILocation(line: 30, column: 5, scope: !77)
!81 = !DILocation(line: 30, column: 10, scope: !77)
!82 = !DILocation(line: 30, column: 10, scope: !77, atomGroup: 4, atomRank: 2)
!83 = !DILocation(line: 30, column: 10, scope: !77, atomGroup: 4, atomRank: 1)
!84 = !DILocation(line: 29, column: 28, scope: !77, atomGroup: 5, atomRank: 2)
!85 = !DILocation(line: 29, column: 22, scope: !77, atomGroup: 2, atomRank: 1)
!86 = !DILocation(line: 29, column: 3, scope: !77, atomGroup: 3, atomRank: 1)
!87 = distinct !{!87, !88, !89, !33}
!88 = !DILocation(line: 29, column: 3, scope: !77)
!89 = !DILocation(line: 30, column: 13, scope: !77)
!90 = !DILocation(line: 33, column: 1, scope: !77, atomGroup: 13, atomRank: 1)
!91 = !DILocation(line: 32, column: 5, scope: !77)
!92 = !DILocation(line: 32, column: 10, scope: !77)
!93 = !{!94, !94, i64 0}
!94 = !{!"short", !12, i64 0}
!95 = !DILocation(line: 32, column: 10, scope: !77, atomGroup: 10, atomRank: 3)
!96 = !DILocation(line: 32, column: 10, scope: !77, atomGroup: 10, atomRank: 1)
!97 = !DILocation(line: 31, column: 28, scope: !77, atomGroup: 11, atomRank: 2)
!98 = !DILocation(line: 31, column: 22, scope: !77, atomGroup: 8, atomRank: 1)
!99 = !DILocation(line: 31, column: 3, scope: !77, atomGroup: 9, atomRank: 1)
!100 = distinct !{!100, !101, !102, !33}
!101 = !DILocation(line: 31, column: 3, scope: !77)
!102 = !DILocation(line: 32, column: 13, scope: !77)

