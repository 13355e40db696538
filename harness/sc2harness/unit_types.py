"""What kind of thing each of the tracker's unit type names is. Costs and times are in `tables`."""

from sc2harness.model import Race

WORKERS: dict[str, Race] = {"SCV": "Terran", "Probe": "Protoss", "Drone": "Zerg"}

_ARMY: dict[Race, str] = {
    "Terran": """Marine Marauder Reaper Ghost Hellion WidowMine Cyclone SiegeTank Thor VikingFighter Medivac
        Liberator Raven Banshee Battlecruiser""",
    "Protoss": """Zealot Stalker Sentry Adept HighTemplar DarkTemplar Archon Observer WarpPrism Immortal
        Colossus Disruptor Phoenix VoidRay Oracle Tempest Carrier MothershipCore Mothership""",
    "Zerg": """Queen Zergling Baneling Roach Ravager Hydralisk LurkerMP Infestor SwarmHostMP Ultralisk
        Overseer Mutalisk Corruptor BroodLord Viper""",
}
ARMY: dict[str, Race] = {name: race for race, names in _ARMY.items() for name in names.split()}

COUNTED: dict[str, Race] = {**WORKERS, **ARMY, "Overlord": "Zerg"}
"""The base types that the unit measures count."""

TOWN_HALLS = frozenset(
    {"CommandCenter", "OrbitalCommand", "PlanetaryFortress", "Nexus", "Hatchery", "Lair", "Hive"}
)
DEPOTS = ("SupplyDepot", "Pylon")
SUPPLY_PROVIDERS = frozenset({*DEPOTS, "Overlord", "CommandCenter", "Nexus", "Hatchery"})
GAS_BUILDINGS = frozenset(
    {"Refinery", "Assimilator", "Extractor", "RefineryRich", "AssimilatorRich", "ExtractorRich"}
)
PRODUCTION_BUILDINGS = frozenset(
    {"Barracks", "Factory", "Starport", "Gateway", "WarpGate", "RoboticsFacility", "Stargate"}
)
ADD_ONS = frozenset(
    host + add_on for host in ("", "Barracks", "Factory", "Starport") for add_on in ("Reactor", "TechLab")
)
_OTHER_BUILDINGS = """SupplyDepot EngineeringBay Bunker MissileTurret SensorTower GhostAcademy Armory
    FusionCore Pylon Forge CyberneticsCore PhotonCannon ShieldBattery TwilightCouncil TemplarArchive
    DarkShrine RoboticsBay FleetBeacon SpawningPool EvolutionChamber RoachWarren BanelingNest SpineCrawler
    SporeCrawler HydraliskDen LurkerDenMP InfestationPit Spire GreaterSpire UltraliskCavern NydusNetwork
    NydusCanal CreepTumor CreepTumorQueen"""
BUILDINGS = TOWN_HALLS | GAS_BUILDINGS | PRODUCTION_BUILDINGS | ADD_ONS | set(_OTHER_BUILDINGS.split())

SALVAGEABLE = frozenset({"Bunker", "SensorTower"})
"""The Sensor Tower from patch 5.0.14 on."""

NO_WORKER_BUILDINGS = frozenset({"CreepTumor", "CreepTumorQueen", "NydusCanal"})
"""The Zerg buildings that use up no Drone."""

COCOONS = frozenset(
    {
        "Egg",
        "BanelingCocoon",
        "RavagerCocoon",
        "LurkerMPEgg",
        "BroodLordCocoon",
        "OverlordCocoon",
        "TransportOverlordCocoon",
    }
)

_MODES = {
    **{f"{name}Burrowed": name for name in [*COUNTED, "CreepTumor"]},
    **{f"{name}Flying": name for name in BUILDINGS},
    "CreepTumorQueen": "CreepTumor",
    "SwarmHostBurrowedMP": "SwarmHostMP",
    "SiegeTankSieged": "SiegeTank",
    "VikingAssault": "VikingFighter",
    "HellionTank": "Hellion",
    "ThorAP": "Thor",
    "LiberatorAG": "Liberator",
    "GhostAlternate": "Ghost",
    "GhostNova": "Ghost",
    "WarpPrismPhasing": "WarpPrism",
    "ObserverSiegeMode": "Observer",
    "OverseerSiegeMode": "Overseer",
    "OverlordTransport": "Overlord",
    "SupplyDepotLowered": "SupplyDepot",
    "PylonOvercharged": "Pylon",
    "SpineCrawlerUprooted": "SpineCrawler",
    "SporeCrawlerUprooted": "SporeCrawler",
}


def base_type(unit_type: str) -> str:
    """The type that a mode (sieged, burrowed, landed, lifted) belongs to; any other type is its own."""
    return _MODES.get(unit_type, unit_type)


def is_building(unit_type: str) -> bool:
    return base_type(unit_type) in BUILDINGS


def is_mineral_field(unit_type: str) -> bool:
    return "MineralField" in unit_type


def is_geyser(unit_type: str) -> bool:
    return "Geyser" in unit_type


_GROWN_FROM = {
    "OrbitalCommand": "CommandCenter",
    "PlanetaryFortress": "CommandCenter",
    "Lair": "Hatchery",
    "Hive": "Hatchery",
    "GreaterSpire": "Spire",
    **{name: name.removesuffix("Rich") for name in GAS_BUILDINGS},
}


def family(unit_type: str) -> str:
    """Like `base_type`, but a building that keeps its abilities as it grows stays what it began as."""
    name = _MODES.get(unit_type, unit_type)
    return _GROWN_FROM.get(name, name)
