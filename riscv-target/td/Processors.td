// The extensions, by their names in an architecture string, and the processors that have them.

class Extension<string name, string subject, list<SubtargetFeature> implies = []>
    : SubtargetFeature<name, "", "", "the " # NAME # " extension (" # subject # ")", implies>;

def Zicsr : Extension<"zicsr", "control and status registers">;
def Zifencei : Extension<"zifencei", "fences for instruction fetches">;
def M : Extension<"m", "multiplication and division">;
def A : Extension<"a", "atomics">;
def F : Extension<"f", "single precision", [Zicsr]>;
def D : Extension<"d", "double precision", [F]>;
def C : Extension<"c", "compressed instructions">, WithElfFlags<0x1>;
def G : Extension<"g", "general purpose", [M, A, D, Zifencei]>;

def DoubleAbi : SubtargetFeature<!if(Is64Bit, "lp64d", "ilp32d"), "", "",
                                 "the ABI that passes floats in their own registers", [D]>,
                WithElfFlags<0x4>;
def Pic : SubtargetFeature<"pic", "", "", "position-independent code">;
def Relax : SubtargetFeature<"relax", "", "", "the shortening of calls">;

// A feature as a condition: HasM, HasA and so on.
foreach feature = [Zicsr, Zifencei, M, A, F, D, C, DoubleAbi, Pic, Relax] in
  def Has # feature : Predicate<"self.has(feature::" # feature # ")", feature.Desc>,
                      AssemblerPredicate<(all_of feature)>;

def : AsmOption<"rvc", [C]>;
def : AsmOption<"norvc", [], [C]>;
def : AsmOption<"pic", [Pic]>;
def : AsmOption<"nopic", [], [Pic]>;
def : AsmOption<"relax", [Relax]>;
def : AsmOption<"norelax", [], [Relax]>;

def : SimpleProcessor<"generic-rv" # !cast<string>(XLen), [G, C, DoubleAbi]>;
#ifndef RV32
def : SimpleProcessor<"sifive-u54", [G, C, DoubleAbi]>;
def : SimpleProcessor<"sifive-u74", [G, C, DoubleAbi]>;
def : SimpleProcessor<"sifive-s51", [M, A, C, Zicsr, Zifencei]>;
#endif
