// Addresses, loads and stores.

def : Pat<(XLenVT symbol_address:$symbol), (LLA symbol_address:$symbol)>;
def : Pat<(XLenVT got_address:$symbol), (LGA $symbol)>;
def : Pat<(XLenVT thread_index:$symbol), (LA_TLS_GD $symbol)>;
def : Pat<(XLenVT got_thread_address:$symbol), (ADD (LA_TLS_IE $symbol), X4)>;

def LA_TLS_LE : Macro<(outs GPR:$rd), (ins address:$symbol)> {
  let Pattern = [(set GPR:$rd, thread_address:$symbol)];
}
def : AsmExpansion<(LA_TLS_LE $rd, $symbol),
                   [(LUI $rd, (tprel_hi $symbol)), (ADD_TPREL $rd, $rd, X4, (tprel_add $symbol)),
                    (ADDI $rd, $rd, (tprel_lo $symbol))]>;

def BaseOffset : BasePlusOffset<XLenVT, simm12> { let NamedBases = [frameindex]; }
defvar based = (BaseOffset GPR:$base, simm12:$offset);

// The access adds the low bits of an offset that is too large for it, so `lui` can make the rest.
def far_offset : ImmLeaf<XLenVT, [{ imm << 52 >> 52 != imm && (-0x8000_0000..0x7fff_f800).contains(&imm) }]>;
def add_once : Refine<add, 2>, WithOneUse;
defvar far = (add_once GPR:$base, far_offset:$offset);
def near : OutPatFrag<(ops $base, $offset), (ADD $base, (LUI (hi $offset)))>;

// An access to a symbol keeps the upper bits of the distance in `base`.
class AtSymbol<Instruction macro, Instruction access, dag base>
    : AsmExpansion<(macro $value, $symbol),
        [!con(!setdagop(base, AUIPC), (AUIPC (pcrel_hi $symbol))),
         !con((access $value), !setdagop(base, access), (access (pcrel_lo sequence_start)))]>;

multiclass Loading<PatFrag operation, Instruction access, RegisterClass values = GPR> {
  defvar type = values.RegTypes[0];
  def : Select<(type (operation based)), (access $base, $offset)>;
  let AddedComplexity = 5 in
  def : Select<(type (operation far)), (access (near $base, $offset), (lo $offset))>;
  def "" : Macro<(outs values:$value), (ins address:$symbol)>, Requires<access.Predicates> {
    let Pattern = [(set values:$value, (operation symbol_address:$symbol))];
    let AddedComplexity = 10;
  }
  def : AtSymbol<!cast<Instruction>(NAME), access, !if(!eq(values, GPR), (ins $value), (ins X6))>;
}

multiclass Storing<PatFrag operation, Instruction access, RegisterClass values = GPR> {
  def : Select<(operation values:$value, based), (access $value, $base, $offset)>;
  let AddedComplexity = 5 in
  def : Select<(operation values:$value, far), (access $value, (near $base, $offset), (lo $offset))>;
  def "" : Macro<(outs), (ins values:$value, address:$symbol)>, Requires<access.Predicates> {
    let Pattern = [(operation values:$value, symbol_address:$symbol)];
    let AddedComplexity = 10;
  }
  def : AtSymbol<!cast<Instruction>(NAME), access, (ins X6)>;
}

defm LBU_AT : Loading<zextloadi8, LBU>;
defm LB_AT : Loading<sextloadi8, LB>;
defm LHU_AT : Loading<zextloadi16, LHU>;
defm LH_AT : Loading<sextloadi16, LH>;
defm LOAD_AT : Loading<load, LoadXLen>;
defm FLW_AT : Loading<load, FLW, FPR32>;
defm FLD_AT : Loading<load, FLD, FPR64>;
defm SB_AT : Storing<truncstorei8, SB>;
defm SH_AT : Storing<truncstorei16, SH>;
defm STORE_AT : Storing<store, StoreXLen>;
defm FSW_AT : Storing<store, FSW, FPR32>;
defm FSD_AT : Storing<store, FSD, FPR64>;
#ifndef RV32
defm LW_AT : Loading<sextloadi32, LW>;
defm LWU_AT : Loading<zextloadi32, LWU>;
defm SW_AT : Storing<truncstorei32, SW>;

def : Pat<(i64 long_constant:$imm), (LOAD_AT (pooled $imm))>;
#endif
