# A task for lm-evaluation-harness that asks what `mindpixel mist --hf` asks. docs/local-models.md shows its use.
task: mist
custom_dataset: !function mist.load_questions
test_split: test
output_type: multiple_choice
doc_to_text: "Answer with one word, yes or no. For a statement, yes means true.\n\n{{question}}"
target_delimiter: ""
doc_to_choice: ["yes", "no", "Yes", "No"]
doc_to_target: "{{0 if answer == 'yes' else 1}}"
process_results: !function mist.score_answer
metric_list:
  - metric: acc
    aggregation: mean
    higher_is_better: true
metadata:
  version: 1
