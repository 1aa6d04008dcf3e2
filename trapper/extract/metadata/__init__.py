"""What a page says about itself. Naming columns and checking options loads no parser."""

from trapper.extract.metadata.fields import FIELDS
from trapper.extract.metadata.overrides import MetaKeys, check_meta_keys

__all__ = ["FIELDS", "MetaKeys", "check_meta_keys"]
