"""The design of a study, and statistics on arrays: resampling, permutation, calibration."""
