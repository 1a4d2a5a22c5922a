"""Download photographs through IIIF: Presentation 2 and 3, Image levels 0 to 2."""

from genizah_mart.photographs.iiif.downloading import Download, Failure, Library, Plan
from genizah_mart.photographs.iiif.manifests import Canvas
from genizah_mart.support.http import Client

__all__ = ["Canvas", "Client", "Download", "Failure", "Library", "Plan"]
