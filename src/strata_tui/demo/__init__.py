"""A throwaway sample project that fills every pane and every step of the wizard."""
