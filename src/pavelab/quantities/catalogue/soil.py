"""Soils and unbound layers, treated or not."""

from pavelab.quantities.quantity import Quantity

# One line for the facts of each quantity, so that the file reads as a table.
# fmt: off
QUANTITIES = (
    Quantity(
        "lime", "Lime", "", "%", 0, None, "batching", "stabiliser",
        "lime, quicklime, cal, chaux, kalk, kirec, 石灰",
        qualifiers="hydrated quick slaked",
    ),
    Quantity(
        "stabiliser", "Stabiliser", "", "%", 0, None, "batching", "stabiliser",
        "stabiliser, stabilizer, stabilising/stabilizing agent, estabilizante, gypsum, phosphogypsum",
    ),
    Quantity(
        "moisture_content", "Moisture content", "w", "%", 0, None, "batching", "moisture",
        "moisture, mc, nmc, water content, humedad, umidade, wassergehalt, teneur eau, 含水率, 含水量",
        qualifiers="natural initial moulding molding compaction w soil",
    ),
    Quantity(
        "optimum_moisture", "Optimum moisture content", "OMC", "%", 0, None, "batching", "moisture",
        "omc, owc, wopt, w opt, optimum/optimal/opt moisture/water, humedad/umidade optima/otima",
    ),
    Quantity(
        "max_dry_density", "Maximum dry density", "MDD", "kg/m3", 0, None, "batching", "compaction",
        "mdd, mduw, max/maximum dry density, max/maximum dry unit weight, gamma/rho dmax, gamma/rho d"
        " max",
        qualifiers="proctor",
    ),
    Quantity(
        "liquid_limit", "Liquid limit", "LL", "%", 0, None, "batching", "plasticity",
        "ll, wl, liquid limit, limite liquido/liquidez/liquidite, 液限",
        qualifiers="soil",
    ),
    Quantity(
        "plastic_limit", "Plastic limit", "PL", "%", 0, None, "batching", "plasticity",
        "pl, plastic limit, limite plastico/plasticidade/plasticite, 塑限",
        qualifiers="soil",
    ),
    Quantity(
        "plasticity_index", "Plasticity index", "PI", "%", 0, None, "batching", "plasticity",
        "pi, ip, plasticity/plastic index, indice plasticidad/plasticidade/plasticite, 塑性指数",
        qualifiers="soil",
    ),
    Quantity(
        "clay", "Clay", "", "%", 0, 100, "batching", "gradation",
        "clay, arcilla, argila, argile",
        qualifiers="fraction",
    ),
    Quantity(
        "silt", "Silt", "", "%", 0, 100, "batching", "gradation",
        "silt, limo, silte",
        qualifiers="fraction",
    ),
    Quantity(
        "resilient_modulus", "Resilient modulus", "Mr", "MPa", 0, None, "result", "stiffness",
        "mr, m r, resilient/resilience modulus *, modulo resiliente/resiliencia *, 回弹模量",
    ),
    Quantity(
        "cbr", "California bearing ratio", "CBR", "%", 0, None, "result", "strength",
        "cbr *, california bearing ratio *",
    ),
    Quantity(
        "swell", "Swell", "", "%", None, None, "result", None,
        "swell *, swelling *",
    ),
    Quantity(
        "shear_strength", "Shear strength", "", "kPa", 0, None, "result", "strength",
        "shear strength *",
    ),
)
# fmt: on
