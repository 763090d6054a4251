problem_format_version: 2023-07-draft
name: Tiles
uuid: 5b0f6c52-3d0e-4c57-9a4b-7f1d2e8a6c31
limits:
  time_limit: 1
  memory: 512
