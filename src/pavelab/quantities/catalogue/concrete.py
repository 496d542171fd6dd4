"""Ingredients and results of concrete, mortar and roller-compacted concrete."""

from pavelab.quantities.quantity import Quantity

# One line for the facts of each quantity, so that the file reads as a table.
# fmt: off
QUANTITIES = (
    Quantity(
        "cement", "Cement", "C", "kg/m3", 0, None, "batching", "cementitious",
        "cement, opc, ppc, cem, cemento, cimento, zement, ciment, semen, xi mang, цемент, 水泥",
        qualifiers="ordinary portland i ii opc pc c",
    ),
    Quantity(
        "cement_strength", "Cement strength", "fce", "MPa", 0, None, "batching", "cementitious",
        "cement strength, cement compressive strength, fce",
        qualifiers="class grade",
    ),
    Quantity(
        "fly_ash", "Fly ash", "FA", "kg/m3", 0, None, "batching", "cementitious",
        "fly ash, flyash, pfa, pulverised/pulverized fuel ash, ceniza/cinza/cendre volante, "
        "flugasche, ucucu kul, 粉煤灰",
        qualifiers="class f c fa coal replacement",
    ),
    Quantity(
        "slag", "Slag", "GGBS", "kg/m3", 0, None, "batching", "cementitious",
        "slag, ggbs, ggbfs, gbfs, bfs, slag cement, escoria, huttensand, laitier, 矿渣, 矿粉",
        qualifiers="blast furnace ground granulated replacement",
    ),
    Quantity(
        "silica_fume", "Silica fume", "SF", "kg/m3", 0, None, "batching", "cementitious",
        "silica fume, silicafume, microsilica, micro silica, sf, humo/fumee silice, silica ativa, 硅灰",
        qualifiers="replacement",
    ),
    Quantity(
        "metakaolin", "Metakaolin", "MK", "kg/m3", 0, None, "batching", "cementitious",
        "metakaolin, mk, calcined clay, metacaolin",
        qualifiers="replacement",
    ),
    Quantity(
        "limestone_powder", "Limestone powder", "LP", "kg/m3", 0, None, "batching", "cementitious",
        "limestone powder/filler/flour, lp, lsp, ground limestone",
        qualifiers="replacement",
    ),
    Quantity(
        "other_scm", "Other cementitious material", "SCM", "kg/m3", 0, None, "batching", "cementitious",
        "scm, supplementary cementitious, rha, husk/bagasse/wood/volcanic/palm/sludge ash, pofa, "
        "scba, pozzolan, pozzolana, zeolite, pumice, glass/marble/brick/ceramic powder, nano silica, "
        "nanosilica, mineral admixture, kiln dust, ckd",
        qualifiers="rice sugarcane oil fuel natural other waste cement replacement material",
    ),
    Quantity(
        "total_binder", "Total binder", "B", "kg/m3", 0, None, "batching", "cementitious",
        "binder, cementitious, powder, 胶凝材料",
        qualifiers="total material cm",
    ),
    Quantity(
        "water", "Water", "W", "kg/m3", 0, None, "batching", "water",
        "water, agua, wasser, eau, acqua, nuoc, вода, 水",
        qualifiers="eff effective free mixing total added net extra w",
    ),
    Quantity(
        "superplasticizer", "Superplasticizer", "SP", "kg/m3", 0, None, "batching", "admixture",
        "superplasticizer, superplasticiser, superplastic, super plasticizer/plasticiser, sp, hrwr, "
        "hrwra, pce, high range water reducer/reducing, superplastificante, fliessmittel, 减水剂",
        qualifiers="admixture binder cement agent",
    ),
    Quantity(
        "admixture", "Admixture", "", "kg/m3", 0, None, "batching", "admixture",
        "admixture, mrwr, wra, wr, water reducer/reducing, plasticizer, plasticiser, retarder, "
        "accelerator, ae, aea, air entraining/entrainer/entrainment, viscosity modifying/modifier, "
        "vma, aditivo, zusatzmittel, adjuvant, 外加剂",
        qualifiers="chemical agent mid range admixture binder cement",
    ),
    Quantity(
        "coarse_aggregate", "Coarse aggregate", "CA", "kg/m3", 0, None, "batching", "aggregate",
        "coarse/course aggregate/agg/aggr, coarse, coarseagg, coarseaggregate, ca, cagg, nca, gravel,"
        " crushed stone, stone, grava, brita, kies, gravier, gravillon, agregado/arido grueso/graudo,"
        " щебень, 粗骨料, 石子",
        qualifiers="natural crushed normal g",
    ),
    Quantity(
        "fine_aggregate", "Fine aggregate", "FA", "kg/m3", 0, None, "batching", "aggregate",
        "fine aggregate/agg/aggr, fineagg, fineaggregate, fagg, nfa, sand, arena, areia, sable, "
        "sabbia, kum, pasir, agregado/arido fino/miudo, песок, 细骨料, 砂",
        qualifiers="natural river crushed manufactured silica quartz fine coarse m s",
    ),
    Quantity(
        "fineness_modulus", "Fineness modulus", "FM", None, 0, None, "batching", "gradation",
        "fm, fineness modulus *",
        qualifiers="sand fine aggregate",
    ),
    Quantity(
        "total_aggregate", "Total aggregate", "", "kg/m3", 0, None, "batching", "aggregate",
        "total/all/combined aggregate/agg, aggregate",
    ),
    Quantity(
        "recycled_aggregate", "Recycled aggregate", "RCA", "kg/m3", 0, None, "batching", "aggregate",
        "recycled aggregate/agg/sand/concrete, recycled coarse/fine aggregate/agg, rca, rfa, ra, rap,"
        " rcm, reclaimed asphalt, recycled/crushed masonry/brick",
        qualifiers="concrete pavement replacement ratio rate level clay",
    ),
    Quantity(
        "water_cement", "Water/cement ratio", "w/c", None, 0, None, "batching", "water",
        "w c, wc, wcr, water cement, agua cemento/cimento, w z, 水灰比",
        qualifiers="ratio effective eff free relacion relacao wert",
    ),
    Quantity(
        "water_binder", "Water/binder ratio", "w/b", None, 0, None, "batching", "water",
        "w b, wb, wbr, w cm, wcm, water binder/cementitious/powder/solid/cm, 水胶比",
        qualifiers="ratio effective eff material w b",
    ),
    Quantity(
        "activator", "Alkali activator", "", "kg/m3", 0, None, "batching", "activator",
        "activator, naoh, na oh, koh, na 2 sio 3, sodium/potassium silicate/hydroxide, waterglass, "
        "water glass, alkali/alkaline solution/liquid",
        qualifiers="alkali alkaline solution",
    ),
    Quantity(
        "curing_temperature", "Curing temperature", "", "°C", -273.15, None, "batching", "curing",
        "curing/cure/oven temperature/temp, temperatura curado/cura",
    ),
    Quantity(
        "fibre", "Fibre", "", "%", 0, None, "batching", "modifier",
        "fibre, fiber, fibra, faser, fasern, 纤维",
        qualifiers="steel cellulose glass basalt polypropylene pp pva polyester carbon lignin synthetic macro "
        "micro volume fraction vf",
    ),
    Quantity(
        "compressive_strength", "Compressive strength", "fc", "MPa", 0, None, "result", "strength",
        "compressive/compression/comp/cube/cylinder/crushing strength *, compressivestrength, "
        "strength, compressive, cs, ccs, fc, f c, fck, fcm, fcu, ucs, qu, unconfined *, "
        "resistencia/resistance/resistenza compresion/compressao/compression/compressione *, "
        "resistencia, druckfestigkeit *, basinc dayanimi *, kuat tekan *, прочность, 抗压强度 *",
        qualifiers="concrete cube cylinder cyl mortar",
    ),
    Quantity(
        "tensile_strength", "Tensile strength", "ft", "MPa", 0, None, "result", "strength",
        "tensile strength *, split/splitting tensile/strength *, tensile, sts, ts, ft, fct, fsp, fst,"
        " fctm, spaltzugfestigkeit, resistencia traccion/tracao *, 抗拉强度 *",
    ),
    Quantity(
        "flexural_strength", "Flexural strength", "fr", "MPa", 0, None, "result", "strength",
        "flexural/bending strength *, flexural tensile strength *, flexural, modulus rupture *, mor, "
        "fs, biegezugfestigkeit, resistencia flexion/flexao *, 抗折强度 *",
    ),
    Quantity(
        "slump", "Slump", "", "mm", 0, None, "result", "workability",
        "slump *, slump flow *, asentamiento, abatimento, revenimiento, affaissement, setzmass, 坍落度",
    ),
    Quantity(
        "vebe_time", "Vebe time", "", "s", 0, None, "result", "workability",
        "vebe *, vebe time *, vee bee *",
    ),
    Quantity(
        "pulse_velocity", "Ultrasonic pulse velocity", "UPV", None, 0, None, "result", None,
        "upv, pulse velocity *",
    ),
    Quantity(
        "durability", "Durability result", "", None, None, None, "result", "durability",
        "shrinkage *, sorptivity *, permeability *, rcpt *, chloride penetration/migration/diffusion "
        "*, carbonation depth *, mass/weight/strength loss *",
    ),
)
# fmt: on
