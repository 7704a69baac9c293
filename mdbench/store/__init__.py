"""Records of finished fits."""
