"""Readings that lab worksheets hold."""

from pavelab.quantities.quantity import Quantity

# One line for the facts of each quantity, so that the file reads as a table.
# fmt: off
QUANTITIES = (
    Quantity(
        "specimen_height", "Specimen height", "h", "mm", 0, None, "condition", "specimen",
        "height, ht, thickness, thk, altura, espesor, hohe",
    ),
    Quantity(
        "specimen_diameter", "Specimen diameter", "D", "mm", 0, None, "condition", "specimen",
        "diameter, dia, diametro, durchmesser",
    ),
    Quantity(
        "specimen_volume", "Specimen volume", "V", "cm3", 0, None, "compaction", "specimen",
        "bulk volume, sample volume",
    ),
    Quantity(
        "dry_mass", "Dry mass", "", "g", 0, None, "compaction", "specimen",
        "dry mass/weight/wt, mass/weight/wt in air, wair",
        qualifiers="oven dry air",
    ),
    Quantity(
        "submerged_mass", "Submerged mass", "", "g", 0, None, "compaction", "specimen",
        "submerged/immersed mass/weight/wt, mass/weight/wt in/under water",
        qualifiers="water b c",
    ),
    Quantity(
        "ssd_mass", "Saturated surface-dry mass", "SSD", "g", 0, None, "compaction", "specimen",
        "ssd mass/weight/wt, surface dry mass/weight/wt, ssd mass/weight/wt in air",
        qualifiers="saturated air b c",
    ),
    Quantity(
        "saturated_mass", "Mass after vacuum saturation", "", "g", 0, None, "compaction", "specimen",
        "ssd/saturated/mass/weight/wt after vacuum/saturation, vacuum saturated/ssd",
        qualifiers="ssd vacuum saturation",
    ),
    Quantity(
        "loose_mass", "Loose mix mass", "", "g", 0, None, "compaction", "flask",
        "loose mass/weight/wt, rice sample",
        qualifiers="dry air",
    ),
    Quantity(
        "flask_water_mass", "Flask with water", "", "g", 0, None, "compaction", "flask",
        "flask/pycnometer water",
        qualifiers="and filled full",
    ),
    Quantity(
        "flask_mix_mass", "Flask with mix and water", "", "g", 0, None, "compaction", "flask",
        "flask/pycnometer mix/mixture/sample water, flask/pycnometer with mix/mixture/sample water",
        qualifiers="and filled full",
    ),
    Quantity(
        "dust_ratio", "Dust ratio", "DP", None, 0, None, "compaction", "volumetrics",
        "dust proportion, dust binder/asphalt ratio",
    ),
    Quantity(
        "vca_mix", "VCA of the mix", "VCAmix", "%", 0, 100, "compaction", "volumetrics",
        "vca mix, vcamix",
    ),
    Quantity(
        "vca_ratio", "VCA ratio", "", None, 0, None, "compaction", "volumetrics",
    ),
    Quantity(
        "peak_load", "Peak load", "P", "kN", 0, None, "result", "load",
        "peak/max/maximum/failure/ultimate/breaking load, uncorrected/unadjusted/raw stability",
        qualifiers="marshall",
    ),
    Quantity(
        "ring_reading", "Proving-ring reading", "", None, 0, None, "result", "load",
        "ring/dial reading, proving ring, stability dial/reading",
        qualifiers="stability load gauge div division",
    ),
    Quantity(
        "correlation_ratio", "Stability correlation ratio", "", None, 0, None, "compaction", "specimen",
        "correlation ratio/factor, stability/height/volume correction factor/ratio",
    ),
    Quantity(
        "maximum_axial_stress", "Maximum axial stress", "σmax", "kPa", 0, None, "condition", "stress",
        "max axial stress",
        qualifiers="nominal applied",
    ),
    Quantity(
        "recoverable_strain", "Recoverable strain", "εr", None, 0, None, "result", "stiffness",
        "recoverable/resilient strain *, epsilon r",
    ),
)
# fmt: on
