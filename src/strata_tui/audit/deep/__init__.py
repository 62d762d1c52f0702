"""Having Claude read related notes for contradictions and overtaken claims."""
