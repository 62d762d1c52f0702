"""A throwaway sample project that fills every pane and every step of the wizard."""

from strata_tui.demo.sample import sample_project

__all__ = ["sample_project"]
