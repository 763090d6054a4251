name: Bells
uuid: c8a1e7d4-62b9-4f03-8d75-19e4b0a3f5c6
type: scoring
grading:
  show_test_data_groups: true
limits:
  memory: 512
