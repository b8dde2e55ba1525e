"""Lintean and Rus (2011): dissimilarity vectors, their SVM, and the experiment grid."""
