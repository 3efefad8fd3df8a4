<?xml version="1.0" encoding="UTF-8"?>
{% macro answer(fraction, number, margin, feedback) %}
    <answer fraction="{{ fraction }}">
      <text>{{ number }}</text>
      <tolerance>{{ as_decimal(margin) }}</tolerance>
      <feedback format="html"><text>{{ display.as_html(feedback) }}</text></feedback>
    </answer>
{% endmacro %}
<quiz>
{% for group in groups %}
  <question type="category">
    <category><text>top/{{ exam.name }}/{{ group[0].category }}</text></category>
  </question>
{% for asked in group %}
  <question type="numerical">
    <name><text>{{ asked.category }} ({{ asked.version }})</text></name>
    <questiontext format="html">
      <text>{{ asked.text("@@PLUGINFILE@@/" + asked.file) }}</text>
      <file name="{{ asked.file }}" path="/" encoding="base64">{{ base64(asked.item.png) }}</file>
    </questiontext>
    <generalfeedback format="html"><text>{{ asked.working }}</text></generalfeedback>
    <defaultgrade>1</defaultgrade>
{% set low, high = accepted_range(asked.question) %}
{{ answer(100, as_decimal((low + high) / 2), (high - low) / 2, "") }}
{% for number, reply in asked.question.wrong.items() %}
{{ answer(0, as_decimal(number), tolerance(number, asked.question.is_count), reply) }}
{% endfor %}
{{ answer(0, "*", 0, asked.question.nudge) }}
    <unitgradingtype>0</unitgradingtype>
    <showunits>3</showunits>
  </question>
{% endfor %}
{% endfor %}
</quiz>
