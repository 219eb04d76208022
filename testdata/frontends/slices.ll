; ModuleID = 'slices.f0040b55f5118aa0-cgu.0'
source_filename = "slices.f0040b55f5118aa0-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_63229798ca6e8b951457aeba9b1c6cb4 = private unnamed_addr constant [10 x i8] c"slices.rs\00", align 1
@alloc_c9c35928a0c6c674edc7ae78fed63580 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00\13\00\00\00\0E\00\00\00" }>, align 8

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable
define void @brighten(ptr noalias noundef nonnull align 1 captures(address) %pixels.0, i64 noundef range(i64 0, -9223372036854775808) %pixels.1, i8 noundef %by) unnamed_addr #0 !dbg !7 {
start:
  %_11 = getelementptr inbounds nuw i8, ptr %pixels.0, i64 %pixels.1, !dbg !12
  %_181 = icmp samesign eq i64 %pixels.1, 0, !dbg !32
  br i1 %_181, label %bb2, label %bb3, !dbg !37

bb3:                                              ; preds = %start, %bb3
  %iter.sroa.0.02 = phi ptr [ %_24, %bb3 ], [ %pixels.0, %start ]
  %_24 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.02, i64 1, !dbg !46
  %_7 = load i8, ptr %iter.sroa.0.02, align 1, !dbg !50, !noundef !11
  %0 = tail call i8 @llvm.uadd.sat.i8(i8 %_7, i8 %by), !dbg !52
  store i8 %0, ptr %iter.sroa.0.02, align 1, !dbg !58
  %_18 = icmp eq ptr %_24, %_11, !dbg !32
  br i1 %_18, label %bb2, label %bb3, !dbg !37

bb2:                                              ; preds = %bb3, %start
  ret void, !dbg !59
}

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
define noundef i32 @dot(ptr noalias noundef nonnull readonly align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, ptr noalias noundef nonnull readonly align 4 captures(none) %b.0, i64 noundef range(i64 0, 2305843009213693952) %b.1) unnamed_addr #1 personality ptr @rust_eh_personality !dbg !60 {
start:
  %_0.sroa.0.0.i.i.i = tail call noundef i64 @llvm.umin.i64(i64 range(i64 0, 2305843009213693952) %b.1, i64 %a.1), !dbg !61
  %_207.not.i = icmp eq i64 %_0.sroa.0.0.i.i.i, 0, !dbg !85
  br i1 %_207.not.i, label %"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17h36923b941931afb0E.exit", label %bb14.i, !dbg !108

bb14.i:                                           ; preds = %start, %bb14.i
  %accum.sroa.0.09.i = phi i32 [ %_0.i.i, %bb14.i ], [ 0, %start ]
  %iter.sroa.0.08.i = phi i64 [ %_24.i, %bb14.i ], [ 0, %start ]
  %_24.i = add nuw nsw i64 %iter.sroa.0.08.i, 1, !dbg !109
  %_3.i.i.i = getelementptr inbounds nuw i32, ptr %a.0, i64 %iter.sroa.0.08.i, !dbg !117
  %_3.i2.i.i = getelementptr inbounds nuw i32, ptr %b.0, i64 %iter.sroa.0.08.i, !dbg !127
  %_16.0.val.i = load i32, ptr %_3.i.i.i, align 4, !dbg !130, !noalias !131, !noundef !11
  %_16.1.val.i = load i32, ptr %_3.i2.i.i, align 4, !dbg !130, !noalias !131, !noundef !11
  %_9.0.i.i = mul i32 %_16.1.val.i, %_16.0.val.i, !dbg !134
  %_0.i.i = add i32 %_9.0.i.i, %accum.sroa.0.09.i, !dbg !149
  %exitcond.not.i = icmp eq i64 %_24.i, %_0.sroa.0.0.i.i.i, !dbg !85
  br i1 %exitcond.not.i, label %"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17h36923b941931afb0E.exit", label %bb14.i, !dbg !108

"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17h36923b941931afb0E.exit": ; preds = %bb14.i, %start
  %accum.sroa.0.0.lcssa.i = phi i32 [ 0, %start ], [ %_0.i.i, %bb14.i ], !dbg !150
  ret i32 %accum.sroa.0.0.lcssa.i, !dbg !151
}

; Function Attrs: nonlazybind uwtable
define void @lookup(ptr noalias noundef nonnull writeonly align 4 captures(none) %out.0, i64 noundef range(i64 0, 2305843009213693952) %out.1, ptr noalias noundef nonnull readonly align 4 captures(none) %table.0, i64 noundef range(i64 0, 2305843009213693952) %table.1, ptr noalias noundef nonnull readonly align 4 captures(none) %keys.0, i64 noundef range(i64 0, 2305843009213693952) %keys.1) unnamed_addr #2 personality ptr @rust_eh_personality !dbg !152 {
start:
  %_0.sroa.0.0.i.i.i = tail call noundef i64 @llvm.umin.i64(i64 range(i64 0, 2305843009213693952) %keys.1, i64 %out.1), !dbg !153
  %_2.i5.not = icmp eq i64 %_0.sroa.0.0.i.i.i, 0, !dbg !163
  br i1 %_2.i5.not, label %bb5, label %bb4, !dbg !163

bb4:                                              ; preds = %start, %bb6
  %iter.sroa.8.06 = phi i64 [ %0, %bb6 ], [ 0, %start ]
  %_3.i1.i = getelementptr inbounds nuw i32, ptr %keys.0, i64 %iter.sroa.8.06, !dbg !170
  %_14 = load i32, ptr %_3.i1.i, align 4, !dbg !176, !noundef !11
  %_13 = zext i32 %_14 to i64, !dbg !176
  %_16 = icmp samesign ugt i64 %table.1, %_13, !dbg !178
  br i1 %_16, label %bb6, label %panic, !dbg !178

bb5:                                              ; preds = %bb6, %start
  ret void, !dbg !179

bb6:                                              ; preds = %bb4
  %_3.i.i = getelementptr inbounds nuw float, ptr %out.0, i64 %iter.sroa.8.06, !dbg !180
  %0 = add nuw nsw i64 %iter.sroa.8.06, 1, !dbg !185
  %1 = getelementptr inbounds nuw float, ptr %table.0, i64 %_13, !dbg !178
  %_12 = load float, ptr %1, align 4, !dbg !178, !noundef !11
  store float %_12, ptr %_3.i.i, align 4, !dbg !186
  %exitcond.not = icmp eq i64 %0, %_0.sroa.0.0.i.i.i, !dbg !163
  br i1 %exitcond.not, label %bb5, label %bb4, !dbg !163

panic:                                            ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_13, i64 noundef %table.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_c9c35928a0c6c674edc7ae78fed63580) #7, !dbg !178
  unreachable, !dbg !178
}

; Function Attrs: nonlazybind
declare i32 @rust_eh_personality(...) unnamed_addr #3

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i8 @llvm.uadd.sat.i8(i8, i8) #4

; core::panicking::panic_bounds_check
; Function Attrs: cold minsize noinline noreturn nonlazybind optsize uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umin.i64(i64, i64) #6

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: readwrite) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { nonlazybind "target-cpu"="x86-64" }
attributes #4 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { cold minsize noinline noreturn nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #6 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { noinline noreturn }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.dbg.cu = !{!5}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!5 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !6, producer: "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!6 = !DIFile(filename: "slices.rs/@/slices.f0040b55f5118aa0-cgu.0", directory: ".")
!7 = distinct !DISubprogram(name: "brighten", scope: !9, file: !8, line: 10, type: !10, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!8 = !DIFile(filename: "slices.rs", directory: ".", checksumkind: CSK_MD5, checksum: "db26aad506bc9e3576c13c5b0e758bce")
!9 = !DINamespace(name: "slices", scope: null)
!10 = !DISubroutineType(types: !11)
!11 = !{}
!12 = !DILocation(line: 961, column: 18, scope: !13, inlinedAt: !19)
!13 = distinct !DISubprogram(name: "add<u8>", linkageName: "_ZN4core3ptr7mut_ptr31_$LT$impl$u20$$BP$mut$u20$T$GT$3add17h1487ae5abb787a36E", scope: !15, file: !14, line: 927, type: !10, scopeLine: 927, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!14 = !DIFile(filename: "library/core/src/ptr/mut_ptr.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "7c03c8e0ae695174f7f10881dc49d2cb")
!15 = !DINamespace(name: "{impl#0}", scope: !16)
!16 = !DINamespace(name: "mut_ptr", scope: !17)
!17 = !DINamespace(name: "ptr", scope: !18)
!18 = !DINamespace(name: "core", scope: null)
!19 = !DILocation(line: 242, column: 82, scope: !20, inlinedAt: !27)
!20 = distinct !DILexicalBlock(scope: !22, file: !21, line: 223, column: 9)
!21 = !DIFile(filename: "library/core/src/slice/iter.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "f33ab2e22fe09095bf73c41c52bd166c")
!22 = distinct !DILexicalBlock(scope: !23, file: !21, line: 222, column: 9)
!23 = distinct !DISubprogram(name: "new<u8>", linkageName: "_ZN4core5slice4iter16IterMut$LT$T$GT$3new17h2c68a92f6286c0fdE", scope: !24, file: !21, line: 221, type: !10, scopeLine: 221, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!24 = !DINamespace(name: "IterMut", scope: !25)
!25 = !DINamespace(name: "iter", scope: !26)
!26 = !DINamespace(name: "slice", scope: !18)
!27 = !DILocation(line: 1061, column: 9, scope: !28, inlinedAt: !31)
!28 = distinct !DISubprogram(name: "iter_mut<u8>", linkageName: "_ZN4core5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$8iter_mut17h40f36b99dad28e20E", scope: !30, file: !29, line: 1060, type: !10, scopeLine: 1060, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!29 = !DIFile(filename: "library/core/src/slice/mod.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "b606e5d97bff599edd0dcbc6067a14f1")
!30 = !DINamespace(name: "{impl#0}", scope: !26)
!31 = !DILocation(line: 11, column: 21, scope: !7)
!32 = !DILocation(line: 1720, column: 9, scope: !33, inlinedAt: !37)
!33 = distinct !DISubprogram(name: "eq<u8>", linkageName: "_ZN78_$LT$core..ptr..non_null..NonNull$LT$T$GT$$u20$as$u20$core..cmp..PartialEq$GT$2eq17h7831ac80bf562797E", scope: !35, file: !34, line: 1719, type: !10, scopeLine: 1719, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!34 = !DIFile(filename: "library/core/src/ptr/non_null.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "e5222a5160165ba1cd09076ad7a11733")
!35 = !DINamespace(name: "{impl#16}", scope: !36)
!36 = !DINamespace(name: "non_null", scope: !17)
!37 = !DILocation(line: 180, column: 28, scope: !38, inlinedAt: !43)
!38 = distinct !DILexicalBlock(scope: !40, file: !39, line: 162, column: 17)
!39 = !DIFile(filename: "library/core/src/slice/iter/macros.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "87d1f0c2746f51593d75ddf4c9271f14")
!40 = distinct !DILexicalBlock(scope: !41, file: !39, line: 161, column: 17)
!41 = distinct !DISubprogram(name: "next<u8>", linkageName: "_ZN94_$LT$core..slice..iter..IterMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17hfa339d34191811a0E", scope: !42, file: !39, line: 157, type: !10, scopeLine: 157, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!42 = !DINamespace(name: "{impl#179}", scope: !25)
!43 = !DILocation(line: 11, column: 14, scope: !44)
!44 = !DILexicalBlockFile(scope: !45, file: !8, discriminator: 2)
!45 = distinct !DILexicalBlock(scope: !7, file: !8, line: 11, column: 5)
!46 = !DILocation(line: 659, column: 28, scope: !47, inlinedAt: !49)
!47 = distinct !DISubprogram(name: "add<u8>", linkageName: "_ZN4core3ptr8non_null16NonNull$LT$T$GT$3add17hd9c8b0f11f61f72bE", scope: !48, file: !34, line: 651, type: !10, scopeLine: 651, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!48 = !DINamespace(name: "NonNull", scope: !36)
!49 = !DILocation(line: 185, column: 40, scope: !38, inlinedAt: !43)
!50 = !DILocation(line: 12, column: 14, scope: !51)
!51 = distinct !DILexicalBlock(scope: !45, file: !8, line: 11, column: 5)
!52 = !DILocation(line: 2301, column: 13, scope: !53, inlinedAt: !57)
!53 = distinct !DISubprogram(name: "saturating_add", linkageName: "_RNvMs4_NtCsgEmfK2I1SDS_4core3numh14saturating_add", scope: !55, file: !54, line: 2300, type: !10, scopeLine: 2300, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!54 = !DIFile(filename: "library/core/src/num/uint_macros.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "de2f29a3485fc28d710ba6c3062e6efa")
!55 = !DINamespace(name: "{impl#6}", scope: !56)
!56 = !DINamespace(name: "num", scope: !18)
!57 = !DILocation(line: 12, column: 16, scope: !51)
!58 = !DILocation(line: 12, column: 9, scope: !51)
!59 = !DILocation(line: 14, column: 2, scope: !7)
!60 = distinct !DISubprogram(name: "dot", scope: !9, file: !8, line: 5, type: !10, scopeLine: 5, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!61 = !DILocation(line: 1076, column: 12, scope: !62, inlinedAt: !66)
!62 = distinct !DISubprogram(name: "min<usize>", linkageName: "_ZN4core3cmp3Ord3min17h8eff1da8be5536afE", scope: !64, file: !63, line: 1072, type: !10, scopeLine: 1072, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!63 = !DIFile(filename: "library/core/src/cmp.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "9b875f3ee90b4abbf50efdba3db39504")
!64 = !DINamespace(name: "Ord", scope: !65)
!65 = !DINamespace(name: "cmp", scope: !18)
!66 = distinct !DILocation(line: 1575, column: 8, scope: !67, inlinedAt: !68)
!67 = distinct !DISubprogram(name: "min<usize>", linkageName: "_ZN4core3cmp3min17h187cae6ef69359efE", scope: !65, file: !63, line: 1574, type: !10, scopeLine: 1574, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!68 = distinct !DILocation(line: 300, column: 19, scope: !69, inlinedAt: !75)
!69 = distinct !DISubprogram(name: "new<core::slice::iter::Iter<i32>, core::slice::iter::Iter<i32>>", linkageName: "_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$3new17h04b008f992bd6c67E", scope: !71, file: !70, line: 299, type: !10, scopeLine: 299, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!70 = !DIFile(filename: "library/core/src/iter/adapters/zip.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "3b799775cfe5a249b4485e2512707a77")
!71 = !DINamespace(name: "{impl#5}", scope: !72)
!72 = !DINamespace(name: "zip", scope: !73)
!73 = !DINamespace(name: "adapters", scope: !74)
!74 = !DINamespace(name: "iter", scope: !18)
!75 = distinct !DILocation(line: 24, column: 9, scope: !76, inlinedAt: !78)
!76 = distinct !DISubprogram(name: "new<core::slice::iter::Iter<i32>, core::slice::iter::Iter<i32>>", linkageName: "_ZN4core4iter8adapters3zip16Zip$LT$A$C$B$GT$3new17h1aeb8800ac59477cE", scope: !77, file: !70, line: 23, type: !10, scopeLine: 23, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!77 = !DINamespace(name: "Zip", scope: !72)
!78 = distinct !DILocation(line: 631, column: 9, scope: !79, inlinedAt: !84)
!79 = distinct !DISubprogram(name: "zip<core::slice::iter::Iter<i32>, &[i32]>", linkageName: "_ZN4core4iter6traits8iterator8Iterator3zip17h732dfc61195ac9b0E", scope: !81, file: !80, line: 626, type: !10, scopeLine: 626, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!80 = !DIFile(filename: "library/core/src/iter/traits/iterator.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "03f316921fc0b2bb7786dd4fa41456f9")
!81 = !DINamespace(name: "Iterator", scope: !82)
!82 = !DINamespace(name: "iterator", scope: !83)
!83 = !DINamespace(name: "traits", scope: !74)
!84 = distinct !DILocation(line: 6, column: 14, scope: !60)
!85 = !DILocation(line: 1916, column: 50, scope: !86, inlinedAt: !89)
!86 = distinct !DISubprogram(name: "lt", linkageName: "_RNvXsU_NtNtCsgEmfK2I1SDS_4core3cmp5implsjNtB7_10PartialOrd2lt", scope: !87, file: !63, line: 1916, type: !10, scopeLine: 1916, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!87 = !DINamespace(name: "{impl#58}", scope: !88)
!88 = !DINamespace(name: "impls", scope: !65)
!89 = distinct !DILocation(line: 772, column: 12, scope: !90, inlinedAt: !94)
!90 = distinct !DISubprogram(name: "spec_next<usize>", linkageName: "_ZN89_$LT$core..ops..range..Range$LT$T$GT$$u20$as$u20$core..iter..range..RangeIteratorImpl$GT$9spec_next17hc3a5c6d21e14a0eeE", scope: !92, file: !91, line: 771, type: !10, scopeLine: 771, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!91 = !DIFile(filename: "library/core/src/iter/range.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "e302cc3146df1591d87c4742d277fd2d")
!92 = !DINamespace(name: "{impl#5}", scope: !93)
!93 = !DINamespace(name: "range", scope: !74)
!94 = distinct !DILocation(line: 857, column: 14, scope: !95, inlinedAt: !97)
!95 = distinct !DISubprogram(name: "next<usize>", linkageName: "_ZN4core4iter5range101_$LT$impl$u20$core..iter..traits..iterator..Iterator$u20$for$u20$core..ops..range..Range$LT$A$GT$$GT$4next17h8d466c120aed477fE", scope: !96, file: !91, line: 856, type: !10, scopeLine: 856, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!96 = !DINamespace(name: "{impl#6}", scope: !93)
!97 = distinct !DILocation(line: 281, column: 18, scope: !98, inlinedAt: !104)
!98 = !DILexicalBlockFile(scope: !99, file: !70, discriminator: 2)
!99 = distinct !DILexicalBlock(scope: !100, file: !70, line: 281, column: 9)
!100 = distinct !DILexicalBlock(scope: !101, file: !70, line: 280, column: 9)
!101 = distinct !DILexicalBlock(scope: !102, file: !70, line: 279, column: 9)
!102 = distinct !DISubprogram(name: "fold<core::slice::iter::Iter<i32>, core::slice::iter::Iter<i32>, i32, slices::dot::{closure_env#0}>", linkageName: "_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17h36923b941931afb0E", scope: !103, file: !70, line: 275, type: !10, scopeLine: 275, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!103 = !DINamespace(name: "{impl#4}", scope: !72)
!104 = distinct !DILocation(line: 103, column: 9, scope: !105, inlinedAt: !107)
!105 = distinct !DISubprogram(name: "fold<core::slice::iter::Iter<i32>, core::slice::iter::Iter<i32>, i32, slices::dot::{closure_env#0}>", linkageName: "_ZN102_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h31ef421dca3192c4E", scope: !106, file: !70, line: 99, type: !10, scopeLine: 99, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!106 = !DINamespace(name: "{impl#1}", scope: !72)
!107 = !DILocation(line: 6, column: 21, scope: !60)
!108 = !DILocation(line: 772, column: 12, scope: !90, inlinedAt: !94)
!109 = !DILocation(line: 844, column: 17, scope: !110, inlinedAt: !112)
!110 = distinct !DISubprogram(name: "unchecked_add", linkageName: "_RNvMs9_NtCsgEmfK2I1SDS_4core3numj13unchecked_add", scope: !111, file: !54, line: 832, type: !10, scopeLine: 832, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!111 = !DINamespace(name: "{impl#11}", scope: !56)
!112 = distinct !DILocation(line: 213, column: 28, scope: !113, inlinedAt: !115)
!113 = distinct !DISubprogram(name: "forward_unchecked", linkageName: "_RNvXsF_NtNtCsgEmfK2I1SDS_4core4iter5rangejNtB5_4Step17forward_unchecked", scope: !114, file: !91, line: 211, type: !10, scopeLine: 211, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!114 = !DINamespace(name: "{impl#43}", scope: !93)
!115 = distinct !DILocation(line: 775, column: 35, scope: !116, inlinedAt: !94)
!116 = distinct !DILexicalBlock(scope: !90, file: !91, line: 773, column: 13)
!117 = !DILocation(line: 961, column: 18, scope: !118, inlinedAt: !119)
!118 = distinct !DISubprogram(name: "add<i32>", linkageName: "_ZN4core3ptr7mut_ptr31_$LT$impl$u20$$BP$mut$u20$T$GT$3add17hed70f519f7762a2dE", scope: !15, file: !14, line: 927, type: !10, scopeLine: 927, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!119 = distinct !DILocation(line: 429, column: 60, scope: !120, inlinedAt: !122)
!120 = distinct !DISubprogram(name: "__iterator_get_unchecked<i32>", linkageName: "_ZN91_$LT$core..slice..iter..Iter$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$24__iterator_get_unchecked17h7ade72b9cc1a4d7eE", scope: !121, file: !39, line: 418, type: !10, scopeLine: 418, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!121 = !DINamespace(name: "{impl#171}", scope: !25)
!122 = distinct !DILocation(line: 271, column: 26, scope: !123, inlinedAt: !125)
!123 = distinct !DILexicalBlock(scope: !124, file: !70, line: 268, column: 9)
!124 = distinct !DISubprogram(name: "get_unchecked<core::slice::iter::Iter<i32>, core::slice::iter::Iter<i32>>", linkageName: "_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$13get_unchecked17hbe6cd9ec303989adE", scope: !103, file: !70, line: 267, type: !10, scopeLine: 267, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!125 = distinct !DILocation(line: 286, column: 39, scope: !126, inlinedAt: !104)
!126 = distinct !DILexicalBlock(scope: !99, file: !70, line: 281, column: 9)
!127 = !DILocation(line: 961, column: 18, scope: !118, inlinedAt: !128)
!128 = distinct !DILocation(line: 429, column: 60, scope: !120, inlinedAt: !129)
!129 = distinct !DILocation(line: 271, column: 64, scope: !123, inlinedAt: !125)
!130 = !DILocation(line: 286, column: 25, scope: !126, inlinedAt: !104)
!131 = !{!132}
!132 = distinct !{!132, !133, !"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17h36923b941931afb0E: %self"}
!133 = distinct !{!133, !"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17h36923b941931afb0E"}
!134 = !DILocation(line: 352, column: 45, scope: !135, inlinedAt: !140)
!135 = distinct !DISubprogram(name: "mul", linkageName: "_RNvXs2b_NtNtCsgEmfK2I1SDS_4core3ops5arithlNtB6_3Mul3mul", scope: !137, file: !136, line: 352, type: !10, scopeLine: 352, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!136 = !DIFile(filename: "library/core/src/ops/arith.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "82a843efd6957c9872d7564e4a5df756")
!137 = !DINamespace(name: "{impl#137}", scope: !138)
!138 = !DINamespace(name: "arith", scope: !139)
!139 = !DINamespace(name: "ops", scope: !18)
!140 = distinct !DILocation(line: 50, column: 17, scope: !141, inlinedAt: !144)
!141 = distinct !DISubprogram(name: "mul", linkageName: "_RNvXs2L_NtNtCsgEmfK2I1SDS_4core3ops5arithRlNtB6_3Mul3mul", scope: !143, file: !142, line: 49, type: !10, scopeLine: 49, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!142 = !DIFile(filename: "library/core/src/internal_macros.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "9ec673d06a3eb53c47178443a566ec32")
!143 = !DINamespace(name: "{impl#173}", scope: !138)
!144 = distinct !DILocation(line: 6, column: 49, scope: !145, inlinedAt: !148)
!145 = distinct !DILexicalBlock(scope: !146, file: !8, line: 6, column: 43)
!146 = distinct !DISubprogram(name: "{closure#0}", linkageName: "_ZN6slices3dot28_$u7b$$u7b$closure$u7d$$u7d$17hfcdef6dc4b2359c7E", scope: !147, file: !8, line: 6, type: !10, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!147 = !DINamespace(name: "dot", scope: !9)
!148 = distinct !DILocation(line: 286, column: 25, scope: !126, inlinedAt: !104)
!149 = !DILocation(line: 6, column: 43, scope: !145, inlinedAt: !148)
!150 = !DILocation(line: 0, scope: !102, inlinedAt: !104)
!151 = !DILocation(line: 7, column: 2, scope: !60)
!152 = distinct !DISubprogram(name: "lookup", scope: !9, file: !8, line: 17, type: !10, scopeLine: 17, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!153 = !DILocation(line: 1076, column: 12, scope: !62, inlinedAt: !154)
!154 = distinct !DILocation(line: 1575, column: 8, scope: !155, inlinedAt: !156)
!155 = distinct !DISubprogram(name: "min<usize>", linkageName: "_ZN4core3cmp3min17h187cae6ef69359efE", scope: !65, file: !63, line: 1574, type: !10, scopeLine: 1574, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!156 = distinct !DILocation(line: 300, column: 19, scope: !157, inlinedAt: !158)
!157 = distinct !DISubprogram(name: "new<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<u32>>", linkageName: "_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$3new17h9c8d8fa307f9630fE", scope: !71, file: !70, line: 299, type: !10, scopeLine: 299, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!158 = distinct !DILocation(line: 24, column: 9, scope: !159, inlinedAt: !160)
!159 = distinct !DISubprogram(name: "new<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<u32>>", linkageName: "_ZN4core4iter8adapters3zip16Zip$LT$A$C$B$GT$3new17he580d77aca3cc0d1E", scope: !77, file: !70, line: 23, type: !10, scopeLine: 23, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!160 = distinct !DILocation(line: 631, column: 9, scope: !161, inlinedAt: !162)
!161 = distinct !DISubprogram(name: "zip<core::slice::iter::IterMut<f32>, &[u32]>", linkageName: "_ZN4core4iter6traits8iterator8Iterator3zip17h28b321ef25188989E", scope: !81, file: !80, line: 626, type: !10, scopeLine: 626, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!162 = distinct !DILocation(line: 18, column: 34, scope: !152)
!163 = !DILocation(line: 306, column: 12, scope: !164, inlinedAt: !165)
!164 = distinct !DISubprogram(name: "next<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<u32>>", linkageName: "_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4next17h305e5d8f5ed13a5aE", scope: !71, file: !70, line: 305, type: !10, scopeLine: 305, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!165 = distinct !DILocation(line: 85, column: 9, scope: !166, inlinedAt: !167)
!166 = distinct !DISubprogram(name: "next<core::slice::iter::IterMut<f32>, core::slice::iter::Iter<u32>>", linkageName: "_ZN102_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17hfc83745b6b7e453fE", scope: !106, file: !70, line: 84, type: !10, scopeLine: 84, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!167 = !DILocation(line: 18, column: 19, scope: !168)
!168 = !DILexicalBlockFile(scope: !169, file: !8, discriminator: 2)
!169 = distinct !DILexicalBlock(scope: !152, file: !8, line: 18, column: 5)
!170 = !DILocation(line: 961, column: 18, scope: !171, inlinedAt: !172)
!171 = distinct !DISubprogram(name: "add<u32>", linkageName: "_ZN4core3ptr7mut_ptr31_$LT$impl$u20$$BP$mut$u20$T$GT$3add17h004c7a12fade0bcdE", scope: !15, file: !14, line: 927, type: !10, scopeLine: 927, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!172 = distinct !DILocation(line: 429, column: 60, scope: !173, inlinedAt: !174)
!173 = distinct !DISubprogram(name: "__iterator_get_unchecked<u32>", linkageName: "_ZN91_$LT$core..slice..iter..Iter$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$24__iterator_get_unchecked17hfc28ec7039279c77E", scope: !121, file: !39, line: 418, type: !10, scopeLine: 418, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!174 = distinct !DILocation(line: 313, column: 66, scope: !175, inlinedAt: !165)
!175 = distinct !DILexicalBlock(scope: !164, file: !70, line: 307, column: 13)
!176 = !DILocation(line: 19, column: 20, scope: !177)
!177 = distinct !DILexicalBlock(scope: !169, file: !8, line: 18, column: 5)
!178 = !DILocation(line: 19, column: 14, scope: !177)
!179 = !DILocation(line: 21, column: 2, scope: !152)
!180 = !DILocation(line: 961, column: 18, scope: !181, inlinedAt: !182)
!181 = distinct !DISubprogram(name: "add<f32>", linkageName: "_ZN4core3ptr7mut_ptr31_$LT$impl$u20$$BP$mut$u20$T$GT$3add17hb6c8804bc99021cdE", scope: !15, file: !14, line: 927, type: !10, scopeLine: 927, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!182 = distinct !DILocation(line: 429, column: 60, scope: !183, inlinedAt: !184)
!183 = distinct !DISubprogram(name: "__iterator_get_unchecked<f32>", linkageName: "_ZN94_$LT$core..slice..iter..IterMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$24__iterator_get_unchecked17ha75d52ff136f5cf5E", scope: !42, file: !39, line: 418, type: !10, scopeLine: 418, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !5, templateParams: !11)
!184 = distinct !DILocation(line: 313, column: 30, scope: !175, inlinedAt: !165)
!185 = !DILocation(line: 310, column: 13, scope: !175, inlinedAt: !165)
!186 = !DILocation(line: 19, column: 9, scope: !177)
