"""Labels of a row, conditions of a test, and what any kind of mix has."""

from pavelab.quantities.quantity import Quantity

# One line for the facts of each quantity, so that the file reads as a table.
# fmt: off
QUANTITIES = (
    Quantity(
        "row_id", "Row number", "", None, None, None, "label", None,
        "id, no, nr, num, number, idx, index, row, sample, specimen, serial, sl/sr/s no, sn, unnamed "
        "0, batch, trial, run, obs, observation, record, item, muestra, amostra, probe, echantillon, "
        "probeta, numero, numune, 序号, 编号, id *, idx *, "
        "sample/specimen/test/cube/cylinder/core/batch/trial/run/exp/experiment/data "
        "no/number/name/code/label/ref",
        qualifiers="global n test",
    ),
    Quantity(
        "mix_id", "Mix", "", None, None, None, "label", None,
        "mix, mixture, mezcla, mistura, mischung, melange, miscela, karisim, recipe, designation, "
        "notation, mix/mixture/design/blend/recipe "
        "id/no/nr/number/name/code/label/ref/designation/notation",
        qualifiers="design trial concrete asphalt",
    ),
    Quantity(
        "source", "Source", "", None, None, None, "label", None,
        "source, study, article, reference, ref, author, project, lab, laboratory, series, paper, "
        "publication, citation, doi, literature, campaign, dataset, fuente, referencia, quelle, "
        "projekt, proyecto, estudio, "
        "source/study/article/reference/ref/author/project/lab/laboratory/series/paper "
        "id/no/number/name/code, data source",
        qualifiers="year test research",
    ),
    Quantity(
        "replicate", "Replicate", "", None, None, None, "label", None,
        "replicate, rep, repeat, repetition, replica, replicate/rep/repeat id/no/number",
    ),
    Quantity(
        "date", "Date", "", None, None, None, "label", None,
        "date *, fecha *, datum *, timestamp, tarih, 日期",
    ),
    Quantity(
        "remarks", "Remarks", "", None, None, None, "label", None,
        "remark *, note, comment *, observaciones, observacoes, bemerkung, bemerkungen, description, "
        "title",
    ),
    Quantity(
        "specimen_count", "Specimens tested", "n", None, 0, None, "label", None,
        "no/number/count/num/n of measurement/specimen/sample/replicate/test/cube/cylinder, count, "
        "n/num measurement/specimen/replicate, specimen/sample/replicate count",
        qualifiers="tested",
    ),
    Quantity(
        "age", "Age", "t", "day", 0, None, "condition", "curing",
        "age, time, day, days, no/number days, curing/cure/cured, curing/cure "
        "time/period/duration/age/day/days, edad, idade, alter, eta, umur, tuoi, 龄期, возраст, tiempo "
        "curado, tempo cura",
        qualifiers="test testing concrete curing specimen ct t",
    ),
    Quantity(
        "test_temperature", "Test temperature", "T", "°C", -273.15, None, "condition", "temperature",
        "temperature, temp, test/testing temperature/temp, temperatura, temperatur, sicaklik, 温度",
    ),
    Quantity(
        "confining_stress", "Confining stress", "σ3", "kPa", 0, None, "condition", "stress",
        "sigma/sig 3, sigma c, confining/confinement/cell/chamber stress/pressure, confining, "
        "confinement, tensao/tension/presion confinante/confinamiento, 围压",
        qualifiers="confining stress pressure nominal",
    ),
    Quantity(
        "deviator_stress", "Deviator stress", "σd", "kPa", 0, None, "condition", "stress",
        "sigma/sig d, sigmad, deviator/deviatoric *, cyclic stress, sigma cyclic/cyc, tensao/tension "
        "desvio/desviadora, 偏应力",
        qualifiers="stress axial applied nominal",
    ),
    Quantity(
        "bulk_stress", "Bulk stress", "θ", "kPa", 0, None, "condition", "stress",
        "bulk stress, theta, sigma b, first stress invariant",
    ),
    Quantity(
        "octahedral_stress", "Octahedral shear stress", "τoct", "kPa", 0, None, "condition", "stress",
        "octahedral *, tau oct, toct, tauoct",
    ),
    Quantity(
        "frequency", "Loading frequency", "f", "Hz", 0, None, "condition", "loading",
        "frequency, freq, frecuencia, frequenz",
        qualifiers="loading load angular test",
    ),
    Quantity(
        "cycles", "Cycles", "N", None, 0, None, "condition", "loading",
        "cycle, passes, no/num/number cycle/passes, freeze/freezing thaw/thawing, wet/wetting "
        "dry/drying cycle, ftc, wdc, nft, ciclo",
        qualifiers="no number cycle f t ft w wd load loading wheel n",
    ),
    Quantity(
        "material_source", "Material source", "", None, None, None, "batching", "materials",
        "material/aggregate/cement/bitumen/binder/sand/ash/soil/rap source/origin/supplier, quarry, "
        "supplier",
        qualifiers="fly coarse fine",
    ),
    Quantity(
        "cost", "Cost", "", None, 0, None, "batching", "footprint",
        "cost *, price *, costo, coste, custo, kosten",
    ),
    Quantity(
        "co2", "Embodied CO2", "GWP", None, None, None, "batching", "footprint",
        "gwp *, co 2, eco 2, co 2 emission/footprint/eq/e *, embodied carbon/co *, carbon "
        "footprint/emission *, global warming *",
    ),
    Quantity(
        "result_spread", "Spread of a result", "SD", None, 0, None, "result", None,
        "sd, std *, stdev *, stddev *, standard deviation/error *, st dev *, cv, cov *, coefficient "
        "variation *, variance *",
    ),
    Quantity(
        "result_at_age", "Result at a stated age", "", None, None, None, "result", None,
        "early age result",
    ),
    Quantity(
        "effect", "Change from control", "", None, None, None, "result", None,
        "effect *, change control *, relative/percent change *, improvement *",
    ),
)
# fmt: on
