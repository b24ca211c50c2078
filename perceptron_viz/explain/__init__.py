"""Why a run did what it did: proofs, cycles, advice and audits."""
