format: jb-book
root: notebooks/index
parts:
  - caption: "Learn"
    chapters:
      - file: notebooks/learn/primer
      - file: notebooks/learn/iwal
      - file: notebooks/learn/iwald
      - file: notebooks/learn/btal
      - file: notebooks/learn/better_teacher
      - file: notebooks/learn/btal_plus
      - file: notebooks/learn/labels_and_seeds
  - caption: "Teach"
    chapters:
      - file: book/lessons/teaching
      - file: book/lessons/queries
      - file: notebooks/explore/candidate_set
      - file: notebooks/explore/bounds
      - file: notebooks/explore/self_improvement
      - file: notebooks/explore/label_and_seed
      - file: notebooks/explore/query_game
  - caption: "Check the papers"
    chapters:
      - file: book/claims  # made by the build
        sections:
          - file: notebooks/teaching/errata
          - file: notebooks/beyond/mutants
      - file: book/guides/guarantees
        sections:
          - file: notebooks/teaching/theorem3_iwal
          - file: notebooks/teaching/assumption1_teacher
          - file: notebooks/teaching/lemma7_concentration
          - file: notebooks/teaching/theorem8_retention
          - file: notebooks/teaching/theorem9_guarantee
          - file: notebooks/teaching/teacher_free_slack
      - file: book/guides/improvement
        sections:
          - file: notebooks/teaching/lemma10_hull
          - file: notebooks/teaching/lemma14_hull_concentration
          - file: notebooks/teaching/theorem11_teacher_update
          - file: notebooks/teaching/corollary12_improvement
          - file: notebooks/teaching/theorem13_self_improvement
      - file: book/guides/figures
        sections:
          - file: notebooks/teaching/table1_data
          - file: notebooks/teaching/fig1_candidate_set
          - file: notebooks/teaching/fig2_teacher_error
          - file: notebooks/teaching/fig3_test_error
          - file: notebooks/teaching/fig4_label_count
          - file: notebooks/teaching/fig5_black_box
          - file: notebooks/teaching/open_settings
      - file: book/guides/queries
        sections:
          - file: notebooks/queries/labels_alone
          - file: notebooks/queries/theorem1_two_classes
          - file: notebooks/queries/theorem2_many_classes
          - file: notebooks/queries/theorem3_one_sided
          - file: notebooks/queries/theorem4_lower_bound
          - file: notebooks/queries/bit_complexity
          - file: notebooks/queries/price_of_a_seed
          - file: notebooks/queries/real_data
  - caption: "Beyond the papers"
    chapters:
      - file: notebooks/beyond/betting
      - file: notebooks/beyond/betting_labels
      - file: notebooks/beyond/promotion
      - file: notebooks/beyond/own_models
      - file: notebooks/beyond/own_table
      - file: notebooks/beyond/own_rule
      - file: notebooks/beyond/peers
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
