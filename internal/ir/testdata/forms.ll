; Every instruction, and the less common forms of constants, types and top-level lines.
; "gives" states the type of a result.
source_filename = "forms"
target datalayout = "e-i64:64-n8:16:32:64"
module asm "nop"

%pair = type { i32, [2 x <4 x float>] }
%packed = type <{ i8, i64 }>
%"odd name" = type opaque
%0 = type { %pair }

$group = comdat any

@text = private constant [3 x i8] c"};\00"
@nested = global %pair { i32 1,
    [2 x <4 x float>] zeroinitializer }, align 16
@far = addrspace(1) global ptr null, comdat($group)
@chosen = ifunc void (), ptr @resolve

declare i32 @print(ptr, ...)
declare i32 @personality(...)
declare !note !0 void @may_throw()

define ptr @resolve() { ret ptr @may_throw }

define void @arithmetic(i32 %a, float %x, <4 x i32> %v, ptr %p) {
  add i32 %a, 1                                   ; gives i32
  sub i32 %a, -1
  mul <4 x i32> %v, splat (i32 3)                 ; gives <4 x i32>
  udiv i32 %a, ptrtoint (ptr @text to i32)
  sdiv i32 %a, add (i32 ptrtoint (ptr @text to i32), i32 1)
  urem i32 %a, 3
  srem i32 %a, 3
  shl <4 x i32> %v, <i32 0, i32 1, i32 undef, i32 poison>
  lshr i32 %a, 1
  ashr i32 %a, 1
  and i32 %a, 1
  or i32 %a, 1
  xor i32 %a, 1
  fadd float %x, 1.0
  fsub float %x, 0x3FF0000000000000
  fmul float %x, -2.500000e+00
  fdiv float %x, %x
  frem float %x, %x
  fneg float %x                                   ; gives float
  trunc i32 %a to i7                              ; gives i7
  zext <4 x i32> %v to <4 x i64>                  ; gives <4 x i64>
  sext i32 %a to i256
  fptrunc float %x to bfloat
  fpext float %x to x86_fp80
  fptoui float %x to i8
  fptosi float %x to i8
  uitofp i32 %a to half
  sitofp i32 %a to fp128
  ptrtoint ptr %p to i64
  ptrtoaddr ptr %p to i64
  inttoptr i32 %a to ptr
  bitcast <4 x i32> %v to i128
  addrspacecast ptr addrspace(1) @far to ptr      ; gives ptr
  icmp ult <4 x i32> %v, zeroinitializer          ; gives <4 x i1>
  fcmp true float %x, %x                          ; gives i1
  select i1 true, <4 x i32> %v, <4 x i32> poison  ; gives <4 x i32>
  freeze %packed <{ i8 1, i64 2 }>                ; gives %packed
  freeze target("thing", i32, 2) poison           ; gives target("thing", i32, 2)
  ret void
}

define void @aggregates(<vscale x 2 x i8> %s, <2 x i64> %v, %pair %pair, ptr %p) {
  extractelement <vscale x 2 x i8> %s, i64 0      ; gives i8
  insertelement <2 x i64> %v, i64 1, i8 0         ; gives <2 x i64>
  shufflevector <2 x i64> %v, <2 x i64> poison, <3 x i32> <i32 0, i32 1, i32 0> ; gives <3 x i64>
  extractvalue %pair %pair, 1, 0                  ; gives <4 x float>
  insertvalue { i8, [1 x i8] } { i8 0, [1 x i8] [i8 1] }, i8 2, 1, 0, !note !0 ; gives { i8, [1 x i8] }
  getelementptr %0, ptr %p, <2 x i64> %v, i32 0, <2 x i32> splat (i32 1) ; gives <2 x ptr>
  getelementptr i8, ptr getelementptr inbounds inrange(0, 2) ([3 x i8], ptr @text, i32 0, i32 1) ; gives ptr
  ret void
}

define void @memory(ptr %p, i32 %n) {
  alloca [4 x i32], i32 %n, align 16, addrspace(5) ; gives ptr addrspace(5)
  load %packed, ptr %p                            ; gives %packed
  store atomic i32 0, ptr %p release, align 4
  fence syncscope("singlethread") seq_cst
  cmpxchg weak volatile ptr %p, i32 0, i32 1 acq_rel monotonic, align 4 ; gives { i32, i1 }
  atomicrmw volatile fadd ptr %p, float 1.0 monotonic ; gives float
  va_arg ptr %p, double                           ; gives double
  tail call i32 (ptr, ...) @print(ptr nonnull @text, i32 signext %n) ; gives i32
  call cc 10 void %p() nounwind
  call i64 asm sideeffect "mov $0, {1}", "=r"()   ; gives i64
  unreachable
}

define i32 @control(i32 %a) {
"the entry":
  switch i32 %a, label %jump [
    i32 0, label %done
    i32 1, label %assembly
  ]
jump:
  indirectbr ptr blockaddress(@control, %done), [ label %done ]
assembly:
  callbr void asm "", "!i"() to label %plain [label %done]
plain:
  br label %done
done:
  %r = phi i32 [ 0, %"the entry" ], [ 1, %jump ], [ 2, %assembly ], [ 3, %plain ] ; gives i32
  ret i32 %r
}

define void @itanium() gc "shadow-stack" personality ptr @personality {
  invoke void @may_throw()
          to label %fine unwind label %pad
fine:
  ret void
pad:
  %thrown = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer        ; gives { ptr, i32 }
  resume { ptr, i32 } %thrown
}

define void @windows() personality ptr @personality {
  invoke void @may_throw() to label %fine unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %caught = catchpad within %switch [ptr null, i32 64] ; gives token
  call void @may_throw() [ "funclet"(token %caught) ]
  catchret from %caught to label %fine
clean:
  %cleaning = cleanuppad within none []
  cleanupret from %cleaning unwind to caller
fine:
  ret void
}

!names = !{!0}
!0 = !{
  !"a node over several lines"
}
^0 = module: (path: "", hash: (0, 0, 0, 0, 0))
