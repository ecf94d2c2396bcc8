format: jb-book
root: notebooks/index
parts:
  - caption: "Learn"
    chapters:
      - file: notebooks/learn/primer
        title: "Why ask for labels?"
      - file: notebooks/learn/iwal
        title: "IWAL"
      - file: notebooks/learn/iwald
        title: "IWAL-D"
      - file: notebooks/learn/btal
        title: "BTAL"
      - file: notebooks/learn/better_teacher
        title: "Self-improvement"
      - file: notebooks/learn/btal_plus
        title: "BTAL⁺"
      - file: notebooks/learn/labels_and_seeds
        title: "Labels and seeds"
  - caption: "Teach"
    chapters:
      - file: book/lessons/teaching
        title: "Lesson: teachers"
      - file: book/lessons/queries
        title: "Lesson: queries"
      - file: notebooks/explore/candidate_set
        title: "Widget: candidates"
      - file: notebooks/explore/bounds
        title: "Widget: bounds"
      - file: notebooks/explore/self_improvement
        title: "Widget: self-improvement"
      - file: notebooks/explore/label_and_seed
        title: "Widget: labels and seeds"
      - file: notebooks/explore/query_game
        title: "Widget: the query game"
  - caption: "Check the papers"
    chapters:
      - file: book/claims  # made by the build
        sections:
          - file: notebooks/teaching/errata
            title: "Errata"
          - file: notebooks/beyond/mutants
            title: "Planted faults"
      - file: book/guides/guarantees
        sections:
          - file: notebooks/teaching/theorem3_iwal
            title: "Theorem 3: IWAL"
          - file: notebooks/teaching/assumption1_teacher
            title: "Assumption 1: the teacher"
          - file: notebooks/teaching/lemma7_concentration
            title: "Lemma 7: concentration"
          - file: notebooks/teaching/theorem8_retention
            title: "Theorem 8: retention"
          - file: notebooks/teaching/theorem9_guarantee
            title: "Theorem 9: BTAL"
          - file: notebooks/teaching/teacher_free_slack
            title: "Without a teacher"
      - file: book/guides/improvement
        sections:
          - file: notebooks/teaching/lemma10_hull
            title: "Lemma 10: the hull"
          - file: notebooks/teaching/lemma14_hull_concentration
            title: "Lemma 14: mixtures"
          - file: notebooks/teaching/theorem11_teacher_update
            title: "Theorem 11: the update"
          - file: notebooks/teaching/corollary12_improvement
            title: "Corollary 12: the gains"
          - file: notebooks/teaching/theorem13_self_improvement
            title: "Theorem 13: all together"
      - file: book/guides/figures
        title: "The experiments"
        sections:
          - file: notebooks/teaching/table1_data
          - file: notebooks/teaching/fig1_candidate_set
            title: "Figure 1: candidates"
          - file: notebooks/teaching/fig2_teacher_error
            title: "Figure 2: the teacher"
          - file: notebooks/teaching/fig3_test_error
            title: "Figure 3: test error"
          - file: notebooks/teaching/fig4_label_count
            title: "Figure 4: labels"
          - file: notebooks/teaching/fig5_black_box
            title: "Figure 5: a network"
          - file: notebooks/teaching/open_settings
            title: "The open settings"
      - file: book/guides/queries
        sections:
          - file: notebooks/queries/labels_alone
            title: "Labels alone"
          - file: notebooks/queries/theorem1_two_classes
            title: "Theorem 1: two classes"
          - file: notebooks/queries/theorem2_many_classes
            title: "Theorem 2: many classes"
          - file: notebooks/queries/theorem3_one_sided
            title: "Theorem 3: one margin"
          - file: notebooks/queries/theorem4_lower_bound
            title: "Theorem 4: lower bound"
          - file: notebooks/queries/bit_complexity
            title: "Bit complexity"
          - file: notebooks/queries/price_of_a_seed
            title: "The price of a seed"
          - file: notebooks/queries/real_data
            title: "Real data"
  - caption: "Beyond the papers"
    chapters:
      - file: notebooks/beyond/betting
        title: "Betting"
      - file: notebooks/beyond/betting_labels
        title: "Betting's labels"
      - file: notebooks/beyond/promotion
      - file: notebooks/beyond/own_models
        title: "Your own models"
      - file: notebooks/beyond/own_table
        title: "Your own table"
      - file: notebooks/beyond/own_rule
        title: "Your own rule"
      - file: notebooks/beyond/peers
        title: "Other libraries"
  - caption: "Reference"
    chapters:
      - file: book/notation
      - file: book/glossary
      - file: book/bibliography
      - file: book/manual/index
        sections:
          - file: book/manual/commands
          - file: book/manual/library
          - file: book/manual/selection
          - file: book/manual/queries
          - file: book/manual/compare
          - file: book/manual/widgets
          - file: book/manual/data
          - file: book/manual/results
          - file: book/manual/performance
          - file: book/manual/api
          - file: book/manual/contributing
