"""The style encoder: a linear map from hashed features to vectors in which writers stand apart."""
