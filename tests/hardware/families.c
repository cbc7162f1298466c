/** @file
 * The forms to try. form.h explains the notation.
 */
#include "form.h"

#define INTEGER "{u16,u32,u64,s16,s32,s64}"
#define CARRIED "{u32,u64,s32,s64}"
#define BITS "{b16,b32,b64}"
#define ANY_INTEGER "{u8,u16,u32,u64,s8,s16,s32,s64}"
#define WORD "{b16,b32,b64,u16,u32,u64,s16,s32,s64}"
#define SCALAR "{b16,b32,b64,u16,u32,u64,s16,s32,s64,f32,f64}"
#define STORED "{b8,b16,b32,b64,u8,u16,u32,u64,s8,s16,s32,s64,f32,f64}"
#define FLOAT "{f16,bf16,f32,f64}"
#define ANY_FLOAT "{f16,bf16,f32,f64,f16x2,bf16x2}"
#define ROUNDING "{,.rn,.rz,.rm,.rp}"
#define FLAGS "{,.ftz}{,.sat}"
#define ORDERING "{eq,ne,lt,le,gt,ge,lo,ls,hi,hs}"
#define RELATION "{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}"
#define SET_RESULT "{u16,s16,u32,s32,f16,bf16,f32,f16x2,bf16x2}"

#define UNARY "$0 #xT, #aT;"
#define BINARY "$0 #xT, #aT, #bT;"
#define TERNARY "$0 #xT, #aT, #bT, #cT;"
#define CARRY_IN "add.cc.u32 %t, #ew, 0x80000000;"
#define CARRY_OUT "addc.u32 #yw, 0, 0;"
#define BORROW_IN "sub.cc.u32 %t, #ew, 0x80000000;"
#define BORROW_OUT "subc.u32 #yw, 0, 0;"

#define IN_REGISTERS(names, body)                                                                  \
    { names, body, SETTING_REGISTERS }
#define IN_MEMORY(names, body)                                                                     \
    { names, body, SETTING_MEMORY }
#define IN_WARP(names, body)                                                                       \
    { names, body, SETTING_WARP }
#define PROGRAM(names, body)                                                                       \
    { names " {-G,-O3}", body, SETTING_PROGRAM }

const Family arithmetic_families[] = {
    IN_REGISTERS("{add,sub}{,.sat}." INTEGER, BINARY),
    IN_REGISTERS("{div,rem,min,max}." INTEGER, BINARY),
    IN_REGISTERS("{abs,neg}." INTEGER, UNARY),
    IN_REGISTERS("{mul,mul24}.{lo,hi}." INTEGER, BINARY),
    IN_REGISTERS("{mad.lo,mad.hi,mad24.lo,mad24.hi,sad}." INTEGER, TERNARY),
    IN_REGISTERS("mul.wide." INTEGER, "$0 #xW, #aT, #bT;"),
    IN_REGISTERS("mad.wide." INTEGER, "$0 #xW, #aT, #bT, #cW;"),
    IN_REGISTERS("{add.cc,addc,addc.cc}." CARRIED, CARRY_IN BINARY CARRY_OUT),
    IN_REGISTERS("{sub.cc,subc,subc.cc}." CARRIED, BORROW_IN BINARY BORROW_OUT),
    IN_REGISTERS("{mad,madc}.{lo,hi}.cc." CARRIED, CARRY_IN TERNARY CARRY_OUT),
    IN_REGISTERS("madc.{lo,hi}." CARRIED, CARRY_IN TERNARY CARRY_OUT),
    IN_REGISTERS("{add,sub}.cc.u32 then-addc", BINARY CARRY_OUT),
    IN_REGISTERS("{add,sub}.cc.u32 then-subc", BINARY BORROW_OUT),
    IN_REGISTERS("add.cc.u32 in-place", "mov.b32 #xw, #aw; $0 #xw, #xw, #bw;" CARRY_OUT),
    IN_REGISTERS("{and,or,xor}.{pred,b16,b32,b64}", BINARY),
    IN_REGISTERS("{not,cnot,brev}.{pred,b16,b32,b64}", UNARY),
    IN_REGISTERS("{shl,shr}." WORD, "$0 #xT, #aT, #bn;"),
    IN_REGISTERS("shf.{l,r}.{wrap,clamp}.b32", "$0 #xT, #aT, #cT, #bn;"),
    IN_REGISTERS("{popc,clz,bfind,bfind.shiftamt}." WORD, "$0 #xw, #aT;"),
    IN_REGISTERS("fns.b32", "and.b32 %t, #an, 31; $0 #xw, #cw, %t, #bn;"),
    IN_REGISTERS("bfe." WORD, "$0 #xT, #cT, #an, #bn;"),
    IN_REGISTERS("bfi." WORD, "$0 #xT, #cT, #eT, #an, #bn;"),
    IN_REGISTERS("bmsk.{wrap,clamp}.b32", "$0 #xT, #an, #bn;"),
    IN_REGISTERS("szext.{wrap,clamp}.{u32,s32}", "$0 #xT, #aT, #bn;"),
    IN_REGISTERS("prmt.b32", TERNARY),
    IN_REGISTERS("lop3.b32 {0,1,2,4,8,16,32,64,128,0x96,0xE8,0xFF}", "$0 #xT, #aT, #bT, #cT, $1;"),
    IN_REGISTERS("{dp4a,dp2a.lo,dp2a.hi}.{u32,s32}.{u32,s32}", TERNARY),
    IN_REGISTERS("vabsdiff{2,4}.u32.u32.u32{,.add}", TERNARY),

    IN_REGISTERS("{add,sub,mul}" ROUNDING FLAGS "." ANY_FLOAT, BINARY),
    IN_REGISTERS("{fma,mad}" ROUNDING FLAGS ".{f32,f64}", TERNARY),
    IN_REGISTERS("{fma,mad}{,.rn}" FLAGS ".{f16,bf16,f16x2,bf16x2}", TERNARY),
    IN_REGISTERS("fma.{rn,rz,rm,rp}.{f32,f64} cancelling",
                 "mul.rn.$T #yT, #aT, #bT; neg.$T #xT, #yT; $0 #xT, #aT, #bT, #xT;"),
    IN_REGISTERS("div.{rn,rz,rm,rp,approx,full}{,.ftz}." ANY_FLOAT, BINARY),
    IN_REGISTERS("{sqrt,rcp}.{rn,rz,rm,rp,approx}{,.ftz}." ANY_FLOAT, UNARY),
    IN_REGISTERS("{rsqrt,sin,cos,lg2,ex2,tanh}.approx{,.ftz}." ANY_FLOAT, UNARY),
    IN_REGISTERS("{min,max}{,.ftz}{,.NaN}." ANY_FLOAT, BINARY),
    IN_REGISTERS("{abs,neg}{,.ftz}." ANY_FLOAT, UNARY),
    IN_REGISTERS("copysign." ANY_FLOAT, BINARY),
    IN_REGISTERS("testp.{finite,infinite,number,notanumber,normal,subnormal}." FLOAT,
                 "$0 #xp, #aT;"),

    IN_REGISTERS("cvt{,.sat}." ANY_INTEGER "." ANY_INTEGER, "$0 #xT, #aS;"),
    IN_REGISTERS("cvt{,.sat}." ANY_INTEGER "." ANY_INTEGER " wide-registers", "$0 #xl, #al;"),
    IN_REGISTERS("cvt" ROUNDING FLAGS "." FLOAT "." ANY_INTEGER, "$0 #xT, #aS;"),
    IN_REGISTERS("cvt.{rni,rzi,rmi,rpi}" FLAGS "." ANY_INTEGER "." FLOAT, "$0 #xT, #aS;"),
    IN_REGISTERS("cvt.rzi." ANY_INTEGER ".{f32,f64} wide-registers", "$0 #xl, #aS;"),
    IN_REGISTERS("cvt{,.rn,.rz,.rm,.rp,.rni,.rzi,.rmi,.rpi}" FLAGS "." FLOAT "." FLOAT,
                 "$0 #xT, #aS;"),
    IN_REGISTERS("cvt" ROUNDING FLAGS ".{f16x2,bf16x2}.f32", "$0 #xT, #aS, #bS;"),

    IN_REGISTERS("setp." ORDERING "." WORD, "$0 #xp|#yp, #aT, #bT;"),
    IN_REGISTERS("setp." RELATION "{,.ftz}.{f32,f64,f16x2,bf16x2}", "$0 #xp|#yp, #aT, #bT;"),
    IN_REGISTERS("setp." RELATION "{,.ftz}.{f16,bf16}", "$0 #xp, #aT, #bT;"),
    IN_REGISTERS("setp.lt.{and,or,xor}.{s16,u32,s64,f32,f64,f16x2,bf16x2}",
                 "$0 #xp|#yp, #aT, #bT, #cp;"),
    IN_REGISTERS("setp.ge.{and,or,xor}.{u32,f16,bf16,f32} negated", "$0 #xp, #aT, #bT, !#cp;"),
    IN_REGISTERS("setp.lt.xor.s32 in-place", "mov.pred #xp, #cp; $0 #xp|#yp, #aT, #bT, #xp;"),
    IN_REGISTERS("set." ORDERING ".u32." WORD, "$0 #xT, #aS, #bS;"),
    IN_REGISTERS("set." RELATION "{,.ftz}.u32." ANY_FLOAT, "$0 #xT, #aS, #bS;"),
    IN_REGISTERS("set.ne{,.ftz}.{u16,s16,s32,f16,bf16,f32,f16x2,bf16x2}." WORD,
                 "$0 #xT, #aS, #bS;"),
    IN_REGISTERS("set.{le,gtu}{,.ftz}.{u16,s16,s32,f16,bf16,f32,f16x2,bf16x2}." ANY_FLOAT,
                 "$0 #xT, #aS, #bS;"),
    IN_REGISTERS("set.lt.{and,or,xor}." SET_RESULT ".{s32,f32,f16x2}", "$0 #xT, #aS, #bS, #cp;"),
    IN_REGISTERS("selp." SCALAR, "$0 #xT, #aT, #bT, #cp;"),
    IN_REGISTERS("slct{,.ftz}." SCALAR ".{s32,f32}", "$0 #xT, #bT, #cT, #aS;"),

    IN_REGISTERS("mov.{pred,b16,b32,b64,u16,u32,u64,s16,s32,s64,f32,f64}", UNARY),
    IN_REGISTERS("mov.b32 pack", "$0 #xT, {#ah, #bh};"),
    IN_REGISTERS("mov.b64 pack", "$0 #xT, {#aw, #bw};"),
    IN_REGISTERS("mov.b64 pack-4", "$0 #xT, {#ah, #bh, #ch, #eh};"),
    IN_REGISTERS("mov.b32 unpack", "$0 {#xh, #yh}, #aT;"),
    IN_REGISTERS("mov.b64 unpack", "$0 {#xw, #yw}, #aT;"),
    IN_REGISTERS("mov.b64 unpack-even", "$0 {#xh, _, #yh, _}, #aT;"),
    IN_REGISTERS("mov.b64 unpack-odd", "$0 {_, #xh, _, #yh}, #aT;"),
    IN_REGISTERS("mov.b32 bytes", ".reg .b8 %k<4>; $0 {%k0, %k1, %k2, %k3}, #aT;"
                                  "$0 #xT, {%k2, %k0, %k3, %k1}; mov.b16 #yh, {%k3, %k0};"),
    IN_REGISTERS("add.{s16,u32,s64} {-1,017,0b101,0x7FFF,9U,WARP_SZ}", "$0 #xT, #aT, $1;"),
    IN_REGISTERS("mul.{f32,f64} {0f3DCCCCCD,0d3FB999999999999A,0.1,-2.5e-3,1.}",
                 "$0 #xT, #aT, $1;"),
    IN_REGISTERS("mov.{pred,b32,b64} {0,1,2,-1,0f3F800000,0d3FF0000000000000}", "$0 #xT, $1;"),
    {0},
};

#define SPACES "{.global,.shared,.local}"
#define ATOMIC_TYPE "{b16,b32,b64,u32,u64,s32,s64,f32,f64}"
#define UPDATE "{add,min,max,inc,dec,and,or,xor,exch}"
#define HALF_ADD "add.noftz.{f16,bf16,f16x2,bf16x2}"
#define READ_CELL "ld.v2.b64 {#xl, #yl}, [%cell];"
#define READ_WORD "ld.b64 #yl, [%cell];"
/** ptxas 13.0 miscompiles a shared `f16x2` atomic whose operand was cut from a 64-bit register. */
#define RELOAD "ld.global.b$B #bT, [%case+8];"
#define ATOM "$0 #xT, [%at], #bT;" READ_WORD
#define RED "$0 [%at], #bT;" READ_WORD
#define CAS "$0 #xT, [%at], #bT, #cT;" READ_WORD

const Family memory_families[] = {
    IN_MEMORY("ld" SPACES "." STORED, "$0 #xT, [%at]; $0 #yT, [%at+8];"),
    IN_MEMORY("ld." STORED " {global,shared,local}", "$0 #xT, [%at]; $0 #yT, [%at+8];"),
    IN_MEMORY("ld.global." ANY_INTEGER " wide-registers", "$0 #xl, [%at];"),
    IN_MEMORY("ld.shared.{u8,s8} odd", "$0 #xw, [%at+3]; add.u64 %at, %at, 9; $0 #yw, [%at+-2];"),
    IN_MEMORY("ld.shared.u32 short-address", "cvt.u32.u64 %t, %at; sub.u32 %t, %t, #bw;"
                                             "add.u32 %t, %t, #bw; $0 #xT, [%t]; $0 #yT, [%t+8];"),
    IN_MEMORY("ld" SPACES ".v2." STORED, "$0 {#xT, #yT}, [%at];"),
    IN_MEMORY("ld" SPACES ".v4.{u8,s8,u16,s16,u32,s32,f32} {even,odd}",
              ".reg .b32 %even<2>, %odd<2>; $0 {%even0, %odd0, %even1, %odd1}, [%at];"
              "mov.b32 #xw, %$10; mov.b32 #yw, %$11;"),
    IN_MEMORY("st" SPACES "." STORED, "$0 [%at+8], #bT;" READ_CELL),
    IN_MEMORY("st." STORED " {global,shared,local}", "$0 [%at], #bT;" READ_CELL),
    IN_MEMORY("st.global." ANY_INTEGER " wide-registers", "$0 [%at], #bl;" READ_CELL),
    IN_MEMORY("st" SPACES ".v2." STORED, "$0 [%at], {#bT, #cT};" READ_CELL),
    IN_MEMORY("st" SPACES ".v4.{u8,s8,u16,s16,u32,s32,f32}",
              "$0 [%at], {#bT, #cT, #eT, #aT};" READ_CELL),
    IN_MEMORY("ld.{weak,volatile}.{global,shared,shared::cta}.u32", "$0 #xT, [%at];"),
    IN_MEMORY("ld.{relaxed,acquire}.{cta,gpu,sys}.{global,shared}.{u32,u64}", "$0 #xT, [%at];"),
    IN_MEMORY("ld.global.{ca,cg,cs,lu,cv,L1::evict_normal,L1::evict_first,L1::evict_last,"
              "L1::evict_unchanged,L1::no_allocate,L2::64B,L2::128B,L2::256B}.u32",
              "$0 #xT, [%at];"),
    IN_MEMORY("st.{weak,volatile}.{global,shared}.u32", "$0 [%at], #bT;" READ_CELL),
    IN_MEMORY("st.{relaxed,release}.{cta,gpu,sys}.{global,shared}.{u32,u64}",
              "$0 [%at], #bT;" READ_CELL),
    IN_MEMORY("st.global.{wb,cg,cs,wt}.u32", "$0 [%at], #bT;" READ_CELL),
    IN_REGISTERS("ld.global.nc." STORED, "$0 #xT, [%case];"),
    IN_REGISTERS("ldu.global." STORED, "$0 #xT, [%cases+32];"),
    IN_REGISTERS("ld.const." STORED, "$0 #xT, [table]; $0 #yT, [table+8];"),
    IN_REGISTERS("ld.param." STORED, "$0 #xT, [record]; $0 #yT, [record+8];"),

    IN_MEMORY("atom.{global,shared}." UPDATE "." ATOMIC_TYPE, ATOM),
    IN_MEMORY("atom." UPDATE "." ATOMIC_TYPE " {global,shared}", ATOM),
    IN_MEMORY("atom.{global,shared}." HALF_ADD, RELOAD ATOM),
    IN_MEMORY("atom." HALF_ADD " {global,shared}", RELOAD ATOM),
    IN_MEMORY("atom.{global,shared}.cas." BITS, CAS),
    IN_MEMORY("atom.cas." BITS " {global,shared}", CAS),
    IN_MEMORY("atom{,.relaxed,.acquire,.release,.acq_rel}.{cta,gpu,sys}.global.add.{u32,f32}",
              ATOM),
    IN_MEMORY("atom.global.add.v2.f32", "$0 {#xT, #yT}, [%at], {#bT, #cT};"),
    IN_MEMORY("atom.global.add.v4.f32 old",
              ".reg .b32 %old<4>; $0 {%old0, %old1, %old2, %old3}, [%at], {#bT, #cT, #eT, #aT};"
              "mov.b64 #xl, {%old0, %old1}; mov.b64 #yl, {%old2, %old3};"),
    IN_MEMORY("atom.global.add.v4.f32 sums", ".reg .b32 %old<4>; $0 {%old0, %old1, %old2, %old3}, "
                                             "[%at], {#bT, #cT, #eT, #aT};" READ_CELL),
    IN_MEMORY("red.global.add.v2.f32", "$0 [%at], {#bT, #cT};" READ_CELL),
    IN_MEMORY("red.global.add.v4.f32", "$0 [%at], {#bT, #cT, #eT, #aT};" READ_CELL),
    IN_MEMORY("red.{global,shared}." UPDATE "." ATOMIC_TYPE, RED),
    IN_MEMORY("red." UPDATE "." ATOMIC_TYPE " {global,shared}", RED),
    IN_MEMORY("red.{global,shared}." HALF_ADD, RELOAD RED),
    IN_MEMORY("red." HALF_ADD " {global,shared}", RELOAD RED),
    IN_MEMORY("red.{relaxed,release}.{cta,gpu,sys}.global.add.u32", RED),
    IN_MEMORY("red.{add,min,max,and,or,xor}.{b32,b64,u32,u64,s32,s64} {global,shared} contended",
              "mul.wide.u32 %offset, %thread, 16; sub.u64 %at, %at, %offset; bar.sync 0;"
              "$0 [%at], #bT; bar.sync 0; ld.b64 #xl, [%at];"),

    IN_MEMORY("membar.{cta,gl,sys}", "$0;" READ_CELL),
    IN_MEMORY("fence{,.sc,.acq_rel,.acquire,.release}.{cta,gpu,sys}", "$0;" READ_CELL),
    IN_MEMORY("prefetch{,.global,.local}.{L1,L2}", "$0 [%at];" READ_CELL),
    IN_MEMORY("cvta" SPACES ".u64", "$0 %cell, %at;" READ_CELL),
    IN_MEMORY("isspacep.{global,shared,local,const} {global,shared,local}",
              "mov.u64 %at, %cell; $0 #xp, %at;"),
    IN_REGISTERS("cvta.param.u64", "$0 %at, record; ld.b64 #xl, [%at+8];"),
    IN_REGISTERS("cvta.const.u64", "$0 %at, table; ld.b64 #xl, [%at+8]; isspacep.const #yp, %at;"),
    {0},
};

#define MASKS " {0xFFFFFFFF,0x0000FFFF,0x80000000,0x9F3C0A72} {skip,split,exit}"
/** A shuffle's value is undefined if its source takes no part; the source comes from `%source`. */
#define SHUFFLE                                                                                    \
    "$0 #xw|#yp, #cw, #an, #ew, %mask;"                                                            \
    "shr.b32 %t, %present, %source; and.b32 %t, %t, 1; setp.eq.u32 %q, %t, 0; @%q mov.b32 #xw, 0;"
/** True in all of block 0, false in all of block 1, and mixed in the rest. */
#define BLOCK_VOTE "setp.ne.and.u32 %q, %block, 1, #ap; setp.eq.or.u32 %q, %block, 0, %q;"
#define SOME_EXIT "setp.ge.u32 %q, %thread, $1; @%q exit;"

/** Each thread has 16 shared bytes at `%to` that hold c, and an mbarrier at `%bar`. `%from` is its
 * case, which holds a and b. */
#define OWN_STAGE                                                                                  \
    ".shared .align 16 .b8 stages[3072]; .reg .b32 %to, %bar; .reg .b64 %from, %token, %start;"    \
    "mov.u32 %to, stages; mad.lo.u32 %to, %thread, 32, %to; add.u32 %bar, %to, 16;"                \
    "cvta.to.global.u64 %from, %case; st.shared.v2.b64 [%to], {#cl, #cl};"                         \
    "xor.b64 %token, #al, #bl;"
#define READ_STAGE "ld.shared.v2.b64 {#xl, #yl}, [%to];"
#define WAIT_ALL "cp.async.wait_all;" READ_STAGE
#define SMALL_COPY "cp.async.{ca,cg}.shared{,::cta}.global"
/** Gives up after a second, so that no card can hang. */
#define AWAIT_PHASE                                                                                \
    "mov.u64 %start, %globaltimer; again: mbarrier.test_wait.parity.shared.b64 %q, [%bar], 0;"     \
    "@%q bra over; mov.u64 %token, %globaltimer; sub.u64 %token, %token, %start;"                  \
    "setp.lt.u64 %q, %token, 1000000000; @%q bra again; over:"
/** From 1 to 4 arrivals in a phase. */
#define MBARRIER                                                                                   \
    OWN_STAGE "and.b32 %t, #ew, 3; add.u32 %t, %t, 1; mbarrier.init.shared.b64 [%bar], %t;"
/** Runs a step 12 times, and gathers in x what `%q` is after each. */
#define TWELVE(step)                                                                               \
    "mov.b64 #xl, 0; mov.b32 %mask, 0; lap:" step "selp.b64 %start, 1, 0, %q;"                     \
    "mad.lo.u64 #xl, #xl, 2, %start; add.u32 %mask, %mask, 1; setp.lt.u32 %q, %mask, 12;"          \
    "@%q bra lap;"
#define PARITY "mbarrier.test_wait.parity.shared.b64 %q, [%bar], 0;"
#define ARRIVE "mbarrier.arrive.shared.b64 %token, [%bar];"
#define ARRIVAL_ORDER "{,.release.cta,.relaxed.cta,.release.cluster}"
#define BULK_IN                                                                                    \
    "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%to], [%from], 16, "       \
    "[%bar];"
#define ONE_ARRIVAL OWN_STAGE "mbarrier.init.shared.b64 [%bar], 1;"
#define EXPECT_16 "mbarrier.arrive.expect_tx.shared.b64 _, [%bar], 16;"

const Family async_families[] = {
    IN_REGISTERS(SMALL_COPY "{,.L2::128B} {4,8,16}", OWN_STAGE "$0 [%to], [%from], $1;" WAIT_ALL),
    IN_REGISTERS(SMALL_COPY " {4,8,16} src-size",
                 OWN_STAGE "rem.u32 %t, #ew, $1; $0 [%to], [%from], $1, %t;" WAIT_ALL),
    IN_REGISTERS(SMALL_COPY " {4,8,16} ignore-src",
                 OWN_STAGE "$0 [%to], [%from], $1, #ep;" WAIT_ALL),
    IN_REGISTERS("cp.async.wait_group {0,1,2}",
                 OWN_STAGE "cp.async.ca.shared.global [%to+8], [%from], 8; cp.async.commit_group;"
                           "cp.async.commit_group; cp.async.commit_group; $0 $1;" READ_STAGE),
    IN_REGISTERS("cp.async.mbarrier.arrive{,.noinc}.shared{,::cta}.b64",
                 OWN_STAGE "mbarrier.init.shared.b64 [%bar], 2;"
                           "cp.async.cg.shared.global [%to], [%from], 16; $0 [%bar];"
                           "cp.async.wait_all;" ARRIVE "mov.u64 %start, %globaltimer;"
                           "rest: mov.u64 %token, %globaltimer; sub.u64 %token, %token, %start;"
                           "setp.lt.u64 %q, %token, 20000; @%q bra rest;" PARITY
                           "ld.shared.b64 #xl, [%to]; selp.b64 #yl, 1, 0, %q;"),
    IN_REGISTERS("cp.async.mbarrier.arrive.noinc.shared.b64 awaited", ONE_ARRIVAL
                 "cp.async.cg.shared.global [%to], [%from], 16; $0 [%bar];" AWAIT_PHASE READ_STAGE),
    IN_REGISTERS("cp.async.bulk.shared::{cta,cluster}.global.mbarrier::complete_tx::bytes",
                 ONE_ARRIVAL "fence.proxy.async;" EXPECT_16
                             "$0 [%to], [%from], 16, [%bar];" AWAIT_PHASE READ_STAGE),
    IN_REGISTERS("fence.{proxy.async,proxy.async.shared::cta,mbarrier_init.release.cluster}",
                 ONE_ARRIVAL "$0; fence.proxy.async;" BULK_IN EXPECT_16 AWAIT_PHASE READ_STAGE),
    IN_REGISTERS("cp.async.bulk.wait_group{,.read}",
                 OWN_STAGE "ld.param.u64 %at, [cells]; mad.wide.u32 %at, %index, 16, %at;"
                           "fence.proxy.async;"
                           "cp.async.bulk.global.shared::cta.bulk_group [%at], [%to], 16;"
                           "cp.async.bulk.commit_group; $0 0; st.shared.b64 [%to], #al;"
                           "cp.async.bulk.wait_group 0; ld.global.v2.b64 {#xl, #yl}, [%at];"),

    IN_REGISTERS("mbarrier.arrive" ARRIVAL_ORDER ".shared{,::cta}.b64",
                 MBARRIER TWELVE("$0 %token, [%bar];" PARITY)),
    IN_REGISTERS("mbarrier.arrive.b64 generic",
                 MBARRIER "cvt.u64.u32 %at, %bar; cvta.shared.u64 %at, %at;"
                          "isspacep.shared::cluster #yp, %at;" TWELVE("$0 %token, [%at];" PARITY)),
    IN_REGISTERS("mbarrier.arrive.shared.b64 count", MBARRIER
                 "mbarrier.inval.shared.b64 [%bar]; mul.lo.u32 %t, %t, 3;"
                 "mbarrier.init.shared.b64 [%bar], %t;" TWELVE("$0 %token, [%bar], 3;" PARITY)),
    IN_REGISTERS("mbarrier.arrive_drop" ARRIVAL_ORDER ".shared.b64", OWN_STAGE
                 "and.b32 %t, #ew, 3; add.u32 %t, %t, 2;"
                 "mbarrier.init.shared.b64 [%bar], %t; $0 %token, [%bar];" TWELVE(ARRIVE PARITY)),
    IN_REGISTERS(
        "mbarrier.{arrive,arrive_drop}.noComplete.shared.b64", OWN_STAGE
        "and.b32 %t, #ew, 3; add.u32 %t, %t, 4;"
        "mbarrier.init.shared.b64 [%bar], %t; $0 %token, [%bar], 1;"
        "$0 %token, [%bar], 2; mbarrier.pending_count.b64 #yw, %token;" TWELVE(ARRIVE PARITY)),
    IN_REGISTERS("mbarrier.{test,try}_wait{,.acquire.cta,.relaxed.cta}.shared.b64",
                 MBARRIER TWELVE(ARRIVE "$0 %q, [%bar], %token;")),
    IN_REGISTERS("mbarrier.{test,try}_wait.parity{,.acquire.cta,.relaxed.cta}.shared.b64 {0,1}",
                 MBARRIER TWELVE(ARRIVE "$0 %q, [%bar], $1;")),
    IN_REGISTERS("mbarrier.try_wait.shared.b64 hint",
                 MBARRIER TWELVE(ARRIVE "$0 %q, [%bar], %token, 100;")),
    IN_REGISTERS("mbarrier.expect_tx{,.relaxed.cta}.shared.b64",
                 ONE_ARRIVAL "and.b32 %t, #ew, 1; add.u32 %t, %t, 12; $0 [%bar], %t;" ARRIVE TWELVE(
                     "mbarrier.complete_tx.shared.b64 [%bar], 1;" PARITY)),
    {0},
};

const Family control_families[] = {
    IN_WARP("shfl.sync.{up,down,bfly,idx}.b32" MASKS, SHUFFLE),
    IN_WARP("vote.sync.{all,any,uni}.pred" MASKS, "$0 #xp, #ap, %mask; $0 #yp, !#ap, %mask;"),
    IN_WARP("vote.sync.ballot.b32" MASKS, "$0 #xw, #ap, %mask; $0 #yw, !#ap, %mask;"),
    IN_WARP("match.any.sync.{b32,b64}" MASKS, "$0 #xw, #aT, %mask;"),
    IN_WARP("match.all.sync.{b32,b64}" MASKS, "$0 #xw|#yp, #aT, %mask;"),
    IN_WARP("redux.sync.{add,min,max,and,or,xor}.{b32,u32,s32}" MASKS, "$0 #xT, #aT, %mask;"),
    IN_WARP("elect.sync" MASKS, "$0 #xw|#yp, %mask;"),
    IN_WARP("bar.warp.sync" MASKS, "$0 %mask; mov.b32 #xw, %mask;"),
    IN_REGISTERS("activemask.b32", "$0 #xw;"),
    IN_REGISTERS("{bar,barrier}{,.cta}.sync{,.aligned} {96,64,41}",
                 SOME_EXIT "$0 0; $0 15; mov.b32 #xw, #aw;"),
    IN_REGISTERS("{bar,barrier}{,.cta}.red.popc{,.aligned}.u32 {96,64,41}",
                 SOME_EXIT BLOCK_VOTE "$0 #xw, 0, %q; $0 #yw, 1, !%q;"),
    IN_REGISTERS("{bar,barrier}{,.cta}.red.{and,or}{,.aligned}.pred {96,64,41}",
                 SOME_EXIT BLOCK_VOTE "$0 #xp, 0, %q; $0 #yp, 1, !%q;"),
    IN_REGISTERS("mov.u32 %{tid,ntid,ctaid,nctaid}.{x,y,z}", "$0 #xT, $1;"),
    IN_REGISTERS("mov.u32 %{laneid,lanemask_eq,lanemask_lt,lanemask_le,lanemask_gt,lanemask_ge,"
                 "dynamic_smem_size}",
                 "$0 #xT, $1;"),

    IN_REGISTERS("bra", "mov.b32 #xw, 1; @#ap $0 over; mov.b32 #xw, 2; @!#bp $0 over;"
                        "mov.b32 #xw, 3; over:"),
    IN_REGISTERS("bra.uni", "mov.b32 #xw, #aw; $0 over; mov.b32 #xw, 2; over:"),
    IN_REGISTERS("brx.idx", "rem.u32 %t, #aw, 3; mov.b32 #xw, 0;"
                            "targets: .branchtargets two, one, none; $0 %t, targets;"
                            "two: add.u32 #xw, #xw, 1; one: add.u32 #xw, #xw, 1; none:"),
    IN_REGISTERS("call{,.uni}", ".param .b32 argument; .param .b32 result;"
                                "st.param.b32 [argument], #aw; $0 (result), triple, (argument);"
                                "ld.param.b32 #xw, [result];"),
    IN_REGISTERS("{ret,exit}", "@#ap $0; mov.b32 #xw, 1;"),
    IN_REGISTERS("trap untaken", "setp.gt.u32 #xp, %thread, 1000; @#xp $0;"),
    IN_REGISTERS("griddepcontrol.{wait,launch_dependents}", "$0; mov.b32 #xw, #aw;"),
    IN_REGISTERS("nanosleep.u32", "$0 20; mov.b32 #xw, #aw;"),

    PROGRAM("{loops,switches,recursion,function_pointers,structures,local_arrays,narrow_integers,"
            "wide_division,swaps,block_scan,virtual_calls,wide_integers,intrinsics}",
            "#al #bl #cl #el #xl"),
    PROGRAM("{half,float}_arithmetic", "#af #bf #cf #xf"),
    PROGRAM("float_library", "#af #bf #xf"),
    PROGRAM("double_library", "#ad #bd #xd"),
    {0},
};
