"""The ledger, tables and pages made from verdicts."""
