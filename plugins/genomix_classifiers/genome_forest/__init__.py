"""GenomeForest: one decision tree for each chromosome, and a weighted vote of the best.

After "GenomeForest: An Ensemble Machine Learning Classifier for Endometriosis". `model` is the
method, `voting` its ranking and scoring rules, and `markers` the features that its trees test.
"""
