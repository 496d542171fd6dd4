"""Ingredients, volumetrics and results of asphalt mixes."""

from pavelab.quantities.quantity import Quantity

# One line for the facts of each quantity, so that the file reads as a table.
# fmt: off
QUANTITIES = (
    Quantity(
        "bitumen_content", "Bitumen content", "Pb", "%", 0, 100, "batching", "binder",
        "bitumen, asphalt, binder, pb, ac, a c, obc, oac, asphalt cement/binder, bituminous binder, "
        "pmb, asfalto, betun, betume, bitume, bitum, ligante, aspal, bindemittelgehalt, битум, 沥青含量, "
        "油石比",
        qualifiers="optimum optimal total design pmb i ii iii vg pg pen virgin asphalt bitumen kadar",
    ),
    Quantity(
        "aggregate_content", "Aggregate content", "Ps", "%", 0, 100, "batching", "aggregate",
        "ps, aggregate, agg",
    ),
    Quantity(
        "penetration", "Penetration", "Pen", "0.1 mm", 0, None, "batching", "binder",
        "penetration, pen, penetracion, penetracao, bitumen/binder/asphalt penetration, 针入度",
        qualifiers="virgin base",
    ),
    Quantity(
        "softening_point", "Softening point", "", "°C", None, None, "batching", "binder",
        "softening *, ring ball *, punto ablandamiento, erweichungspunkt, 软化点",
    ),
    Quantity(
        "viscosity", "Viscosity", "η", "Pa.s", 0, None, "batching", "binder",
        "viscosity, visc, viscosidad, viscosidade, viskositat, bitumen/binder/asphalt viscosity",
        qualifiers="n eta dynamic rotational kinematic shear brookfield absolute",
    ),
    Quantity(
        "ductility", "Ductility", "", "cm", 0, None, "batching", "binder",
        "ductility, bitumen/binder/asphalt ductility",
    ),
    Quantity(
        "binder_grade", "Binder grade", "", None, None, None, "batching", "binder",
        "bitumen/binder/asphalt grade/grading/type, penetration/pen/performance/pg/viscosity grade *,"
        " pg",
    ),
    Quantity(
        "modifier_dosage", "Modifier dosage", "", "%", 0, None, "batching", "modifier",
        "modifier, additive, dose, dosage, plastic, polymer, rubber, crumb rubber, crm, sbs, sbr, "
        "eva, pet, hdpe, ldpe, sasobit, nanoclay, gilsonite, rejuvenator, "
        "plastic/rubber/polymer/additive/modifier addition/dosage *",
        qualifiers="waste recycled tyre tire addition bitumen binder total aggregate",
    ),
    Quantity(
        "modifier_type", "Modifier type", "", None, None, None, "batching", "modifier",
        "plastic/rubber/polymer/additive/modifier/fibre/fiber type/kind/name",
        qualifiers="new waste",
    ),
    Quantity(
        "particle_size", "Particle size", "", "mm", 0, None, "batching", "size",
        "particle size *, plastic/rubber/aggregate/agg/grain size, nmas, nmsa, dmax, d max, msa",
        qualifiers="max maximum nominal coarse",
    ),
    Quantity(
        "passing", "Passing", "", "%", 0, 100, "batching", "gradation",
        "passing, finer, pasa, passante, passant, durchgang",
        qualifiers="sieve no cumulative p",
    ),
    Quantity(
        "retained", "Retained", "", "%", 0, 100, "batching", "gradation",
        "retained, retenido, retido",
        qualifiers="sieve no cumulative cum p r",
    ),
    Quantity(
        "filler", "Filler", "", "%", 0, None, "batching", "aggregate",
        "filler, fuller, stone/quarry/rock dust, mineral powder",
        qualifiers="mineral",
    ),
    Quantity(
        "absorption", "Aggregate absorption", "", "%", 0, None, "batching", "aggregate",
        "absorption, aggregate/agg/sand/rca absorption *, absorcion",
    ),
    Quantity(
        "gsb", "Bulk specific gravity of aggregate", "Gsb", None, 0, 6, "batching", "aggregate",
        "gsb *, aggregate/agg specific gravity, aggregate/agg bulk specific gravity",
        qualifiers="combined",
    ),
    Quantity(
        "gsa", "Apparent specific gravity of aggregate", "Gsa", None, 0, 6, "batching", "aggregate",
        "gsa *, apparent specific gravity",
        qualifiers="aggregate agg",
    ),
    Quantity(
        "gse", "Effective specific gravity of aggregate", "Gse", None, 0, 6, "batching", "aggregate",
        "gse *, effective specific gravity",
        qualifiers="aggregate agg",
    ),
    Quantity(
        "gb", "Specific gravity of bitumen", "Gb", None, 0, 2, "batching", "binder",
        "gb, bitumen/binder/asphalt specific gravity",
    ),
    Quantity(
        "gmm", "Maximum specific gravity", "Gmm", None, 0, 6, "batching", "volumetrics",
        "gmm *, gt, tmd, max/maximum/theoretical/rice specific gravity, theoretical max/maximum *, "
        "max/maximum/rice sp gr/gravity",
    ),
    Quantity(
        "pbe", "Effective binder content", "Pbe", "%", 0, 100, "batching", "binder",
        "pbe *, vbe, vbeff, effective/eff binder/bitumen/asphalt/ac",
    ),
    Quantity(
        "pba", "Absorbed binder", "Pba", "%", None, 100, "batching", "binder",
        "pba *, absorbed binder/bitumen/asphalt, binder/bitumen/asphalt absorption",
    ),
    Quantity(
        "blows", "Compaction blows", "", None, 0, None, "batching", "compaction",
        "blow, gyration, golpe, ndes, ndesign",
        qualifiers="no number compaction per face side each marshall",
    ),
    Quantity(
        "mixing_temperature", "Mixing temperature", "", "°C", None, None, "batching", "process",
        "mix/mixing/compaction/blending/production temperature/temp",
    ),
    Quantity(
        "gmb", "Bulk specific gravity", "Gmb", None, 0, 6, "compaction", "volumetrics",
        "gmb *, bulk specific gravity, bulk sp gr/gravity, bulk sg, bsg",
        qualifiers="compacted",
    ),
    Quantity(
        "density", "Density", "ρ", "kg/m3", 0, None, "compaction", "volumetrics",
        "density, unit weight/wt, rho, gamma, densidad, densidade, dichte, raumdichte, rohdichte, "
        "masse volumique, 密度",
        qualifiers="bulk dry wet fresh hardened compacted concrete aparente",
    ),
    Quantity(
        "air_voids", "Air voids", "Va", "%", 0, 100, "compaction", "volumetrics",
        "air void, void, airvoid, va, av, vv, vtm, vim, void total, air content, air, porosity, "
        "vacio, vazio, hueco, vide, hohlraumgehalt, 空隙率",
        qualifiers="total volume aire",
    ),
    Quantity(
        "vma", "Voids in mineral aggregate", "VMA", "%", 0, 100, "compaction", "volumetrics",
        "vma, v m a, vam, void mineral aggregate/agg *, 矿料间隙率",
    ),
    Quantity(
        "vfa", "Voids filled with asphalt", "VFA", "%", 0, 100, "compaction", "volumetrics",
        "vfa, vfb, v f a/b, vfwa, rbv, void filled *, 沥青饱和度",
    ),
    Quantity(
        "stability", "Marshall stability", "MS", "kN", 0, None, "result", "marshall",
        "stability, stab, ms, marshall stability *, estabilidad, estabilidade, stabilitat, stabilite,"
        " stabilita, 稳定度",
        qualifiers="marshall adj adjusted corrected corr",
    ),
    Quantity(
        "flow", "Marshall flow", "MF", "mm", 0, None, "result", "marshall",
        "flow, mf, marshall flow *, fluencia, flujo, fliesswert, fluage, scorrimento, akma, 流值",
        qualifiers="marshall",
    ),
    Quantity(
        "quotient", "Marshall quotient", "MQ", "kN/mm", 0, None, "result", "marshall",
        "mq, quotient *, marshall stiffness *, stability flow, rigidity",
        qualifiers="marshall ratio",
    ),
    Quantity(
        "its", "Indirect tensile strength", "ITS", "kPa", 0, None, "result", "strength",
        "its, idt, indirect tensile *, indirect tensile strength *, traccion indirecta *",
        qualifiers="dry wet conditioned unconditioned soaked unsoaked strength",
    ),
    Quantity(
        "tsr", "Tensile strength ratio", "TSR", "%", 0, None, "result", "moisture",
        "tsr *, itsr *, tensile strength ratio *, indirect tensile strength ratio *",
    ),
    Quantity(
        "retained_stability", "Retained stability", "RMS", "%", 0, None, "result", "moisture",
        "retained/residual stability/strength *, retained/residual marshall stability *, irs",
    ),
    Quantity(
        "stiffness", "Stiffness modulus", "E", "MPa", 0, None, "result", "stiffness",
        "itsm *, stiffness, modulus, stiffness/dynamic/elastic/elasticity/young/complex/secant "
        "modulus *, indirect tensile stiffness modulus *, moe, ec, e dyn, e modul, modulo "
        "elasticidad/elasticidade/rigidez *, 弹性模量",
    ),
    Quantity(
        "rut_depth", "Rut depth", "RD", "mm", 0, None, "result", "rutting",
        "rut depth *, rutting depth *, rut, rutting, permanent deformation *, ahuellamiento",
    ),
    Quantity(
        "dynamic_stability", "Dynamic stability", "DS", None, 0, None, "result", "rutting",
        "dynamic stability *, flow number *",
    ),
    Quantity(
        "draindown", "Draindown", "", "%", 0, 100, "result", None,
        "draindown *, drain down *, binder drainage *, schellenberg *",
    ),
    Quantity(
        "cantabro_loss", "Cantabro loss", "", "%", 0, 100, "result", "durability",
        "cantabro *",
    ),
    Quantity(
        "fatigue_life", "Fatigue life", "Nf", None, 0, None, "result", "cracking",
        "fatigue life *, nf, cycle failure *",
    ),
    Quantity(
        "cracking_index", "Cracking index", "", None, 0, None, "result", "cracking",
        "ct index *, ctindex, flexibility index *, fracture energy/toughness *",
    ),
)
# fmt: on
