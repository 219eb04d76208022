; ModuleID = 'shapes.cpp'
source_filename = "shapes.cpp"
target datalayout = "e-m:w-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc19.33.0"

%rtti.TypeDescriptor14 = type { ptr, ptr, [15 x i8] }
%eh.CatchableType = type { i32, i32, i32, i32, i32, i32, i32 }
%eh.CatchableTypeArray.1 = type { i32, [1 x i32] }
%eh.ThrowInfo = type { i32, i32, i32, i32 }
%struct.TooLarge = type { float }

$"??_R0?AUTooLarge@@@8" = comdat any

$"_CT??_R0?AUTooLarge@@@84" = comdat any

$"_CTA1?AUTooLarge@@" = comdat any

$"_TI1?AUTooLarge@@" = comdat any

@"??_7type_info@@6B@" = external constant ptr
@"??_R0?AUTooLarge@@@8" = linkonce_odr global %rtti.TypeDescriptor14 { ptr @"??_7type_info@@6B@", ptr null, [15 x i8] c".?AUTooLarge@@\00" }, comdat
@__ImageBase = external dso_local constant i8
@"_CT??_R0?AUTooLarge@@@84" = linkonce_odr unnamed_addr constant %eh.CatchableType { i32 0, i32 trunc (i64 sub nuw nsw (i64 ptrtoint (ptr @"??_R0?AUTooLarge@@@8" to i64), i64 ptrtoint (ptr @__ImageBase to i64)) to i32), i32 0, i32 -1, i32 0, i32 4, i32 0 }, section ".xdata", comdat
@"_CTA1?AUTooLarge@@" = linkonce_odr unnamed_addr constant %eh.CatchableTypeArray.1 { i32 1, [1 x i32] [i32 trunc (i64 sub nuw nsw (i64 ptrtoint (ptr @"_CT??_R0?AUTooLarge@@@84" to i64), i64 ptrtoint (ptr @__ImageBase to i64)) to i32)] }, section ".xdata", comdat
@"_TI1?AUTooLarge@@" = linkonce_odr unnamed_addr constant %eh.ThrowInfo { i32 0, i32 0, i32 0, i32 trunc (i64 sub nuw nsw (i64 ptrtoint (ptr @"_CTA1?AUTooLarge@@" to i64), i64 ptrtoint (ptr @__ImageBase to i64)) to i32) }, section ".xdata", comdat

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local noundef float @"?area@Square@@UEBAMXZ"(ptr noundef nonnull readonly align 8 captures(none) dereferenceable(16) %0) unnamed_addr #0 align 2 {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %3 = load float, ptr %2, align 8
  %4 = fmul float %3, %3
  ret float %4
}

; Function Attrs: mustprogress uwtable
define dso_local noundef float @"?total_area@@YAMPEBQEAUShape@@HPEAH@Z"(ptr noundef readonly captures(none) %0, i32 noundef %1, ptr noundef captures(none) %2) local_unnamed_addr #1 personality ptr @__CxxFrameHandler3 {
  %4 = alloca %struct.TooLarge, align 4
  %5 = alloca ptr, align 8
  br label %6

6:                                                ; preds = %18, %3
  %7 = phi i32 [ 0, %3 ], [ %21, %18 ]
  %8 = phi float [ 0.000000e+00, %3 ], [ %19, %18 ]
  %9 = icmp slt i32 %7, %1
  br i1 %9, label %10, label %30

10:                                               ; preds = %6
  %11 = zext nneg i32 %7 to i64
  %12 = getelementptr inbounds nuw ptr, ptr %0, i64 %11
  %13 = load ptr, ptr %12, align 8
  %14 = load ptr, ptr %13, align 8
  %15 = getelementptr inbounds nuw i8, ptr %14, i64 8
  %16 = load ptr, ptr %15, align 8
  %17 = invoke noundef float %16(ptr noundef nonnull align 8 dereferenceable(8) %13)
          to label %18 unwind label %23

18:                                               ; preds = %10
  %19 = fadd float %8, %17
  %20 = fcmp ogt float %19, 1.000000e+06
  %21 = add nuw nsw i32 %7, 1
  br i1 %20, label %22, label %6, !llvm.loop !9

22:                                               ; preds = %18
  store float %19, ptr %4, align 4
  invoke void @_CxxThrowException(ptr nonnull %4, ptr nonnull @"_TI1?AUTooLarge@@") #4
          to label %32 unwind label %23

23:                                               ; preds = %10, %22
  %24 = catchswitch within none [label %25] unwind to caller

25:                                               ; preds = %23
  %26 = catchpad within %24 [ptr @"??_R0?AUTooLarge@@@8", i32 8, ptr %5]
  %27 = atomicrmw add ptr %2, i32 1 monotonic, align 4
  %28 = load ptr, ptr %5, align 8, !nonnull !11, !align !12
  %29 = load float, ptr %28, align 4
  catchret from %26 to label %30

30:                                               ; preds = %6, %25
  %31 = phi float [ %29, %25 ], [ %8, %6 ]
  ret float %31

32:                                               ; preds = %22
  unreachable
}

declare dso_local i32 @__CxxFrameHandler3(...)

declare dso_local void @_CxxThrowException(ptr, ptr) local_unnamed_addr

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable
define dso_local void @"?double_all@@YAXPEAHPEBHJ@Z"(ptr noundef writeonly captures(none) %0, ptr noundef readonly captures(none) %1, i32 noundef %2) local_unnamed_addr #2 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !13)
  %4 = icmp sgt i32 %2, 0
  br i1 %4, label %5, label %15

5:                                                ; preds = %3
  %6 = zext nneg i32 %2 to i64
  br label %7

7:                                                ; preds = %7, %5
  %8 = phi i64 [ 0, %5 ], [ %13, %7 ]
  %9 = getelementptr inbounds nuw i32, ptr %1, i64 %8
  %10 = load i32, ptr %9, align 4, !noalias !13
  %11 = shl nsw i32 %10, 1
  %12 = getelementptr inbounds nuw i32, ptr %0, i64 %8
  store i32 %11, ptr %12, align 4, !alias.scope !13
  %13 = add nuw nsw i64 %8, 1
  %14 = icmp eq i64 %13, %6
  br i1 %14, label %15, label %7, !llvm.loop !16

15:                                               ; preds = %7, %3
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local noundef double @"?wide_sum@@YAOPEBOH@Z"(ptr noundef readonly captures(none) %0, i32 noundef %1) local_unnamed_addr #0 {
  %3 = icmp sgt i32 %1, 0
  br i1 %3, label %4, label %6

4:                                                ; preds = %2
  %5 = zext nneg i32 %1 to i64
  br label %8

6:                                                ; preds = %8, %2
  %7 = phi double [ 5.000000e-01, %2 ], [ %13, %8 ]
  ret double %7

8:                                                ; preds = %4, %8
  %9 = phi i64 [ 0, %4 ], [ %14, %8 ]
  %10 = phi double [ 5.000000e-01, %4 ], [ %13, %8 ]
  %11 = getelementptr inbounds nuw double, ptr %0, i64 %9
  %12 = load double, ptr %11, align 8
  %13 = fadd double %10, %12
  %14 = add nuw nsw i64 %9, 1
  %15 = icmp eq i64 %14, %5
  br i1 %15, label %6, label %8, !llvm.loop !17
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #3

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #4 = { noreturn }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: NoDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "shapes.cpp", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"wchar_size", i32 2}
!4 = !{i32 8, !"PIC Level", i32 2}
!5 = !{i32 7, !"uwtable", i32 2}
!6 = !{i32 1, !"MaxTLSAlign", i32 65536}
!7 = !{i32 1, !"EnableSplitLTOUnit", i32 0}
!8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.mustprogress"}
!11 = !{}
!12 = !{i64 4}
!13 = !{!14}
!14 = distinct !{!14, !15, !"??$scale@H@@YAXPEIAHPEBHHJ@Z: argument 0"}
!15 = distinct !{!15, !"??$scale@H@@YAXPEIAHPEBHHJ@Z"}
!16 = distinct !{!16, !10}
!17 = distinct !{!17, !10}

^0 = module: (path: "[Regular LTO]", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "__ImageBase") ; guid = 434928772013489304
^2 = gv: (name: "__CxxFrameHandler3") ; guid = 1682757104282770349
^3 = gv: (name: "?total_area@@YAMPEBQEAUShape@@HPEAH@Z", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 29, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 0, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 0, mayThrow: 1, hasUnknownCall: 1, mustBeUnreachable: 0), calls: ((callee: ^8)), refs: (^2, ^6, ^5)))) ; guid = 2433589779565058388
^4 = gv: (name: "_CTA1?AUTooLarge@@", summaries: (variable: (module: ^0, flags: (linkage: linkonce_odr, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 0, canAutoHide: 1, importType: definition), varFlags: (readonly: 0, writeonly: 0, constant: 1), refs: (^1, ^10)))) ; guid = 4374776265036077179
^5 = gv: (name: "??_R0?AUTooLarge@@@8", summaries: (variable: (module: ^0, flags: (linkage: linkonce_odr, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 0, canAutoHide: 0, importType: definition), varFlags: (readonly: 0, writeonly: 0, constant: 0), refs: (^9)))) ; guid = 4893202912554650909
^6 = gv: (name: "_TI1?AUTooLarge@@", summaries: (variable: (module: ^0, flags: (linkage: linkonce_odr, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 0, canAutoHide: 1, importType: definition), varFlags: (readonly: 0, writeonly: 0, constant: 1), refs: (^1, ^4)))) ; guid = 6996837971577194927
^7 = gv: (name: "?double_all@@YAXPEAHPEBHJ@Z", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 15, funcFlags: (readNone: 0, readOnly: 0, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 7960150163023277249
^8 = gv: (name: "_CxxThrowException") ; guid = 8522647090976199961
^9 = gv: (name: "??_7type_info@@6B@") ; guid = 10826752452437539368
^10 = gv: (name: "_CT??_R0?AUTooLarge@@@84", summaries: (variable: (module: ^0, flags: (linkage: linkonce_odr, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 0, canAutoHide: 1, importType: definition), varFlags: (readonly: 0, writeonly: 0, constant: 1), refs: (^1, ^5)))) ; guid = 12563585521510485198
^11 = gv: (name: "?wide_sum@@YAOPEBOH@Z", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 14, funcFlags: (readNone: 0, readOnly: 1, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 14931823419690037626
^12 = gv: (name: "?area@Square@@UEBAMXZ", summaries: (function: (module: ^0, flags: (linkage: external, visibility: default, notEligibleToImport: 0, live: 0, dsoLocal: 1, canAutoHide: 0, importType: definition), insts: 4, funcFlags: (readNone: 0, readOnly: 1, noRecurse: 1, returnDoesNotAlias: 0, noInline: 0, alwaysInline: 0, noUnwind: 1, mayThrow: 0, hasUnknownCall: 0, mustBeUnreachable: 0)))) ; guid = 17249366236385090860
^13 = blockcount: 0
