models:
  - name: int_subject_days
    description: >-
      The line items, summed by subject, day and billing period.

  - name: int_subjects
    description: >-
      One row per subject, which is a set of lines that agree in all the text that says what they are for.

  - name: int_subject_labels
    description: >-
      One row per subject and label or tag.

  - name: int_subject_tags
    description: >-
      One row per subject whose tags give an env, an app or an owner.

  - name: int_subject_services
    description: >-
      One row per subject that the service map knows.

  - name: int_rule_matches
    description: >-
      One row per subject and matching rule.

  - name: int_attribution_decisions
    description: >-
      One row per subject and day, with who owns it and why.
