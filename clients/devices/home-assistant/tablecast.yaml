# A package for Home Assistant: my turn and my score as sensors, and a snap button.
# Replace ann by your id. The topics are those of the home's Mosquitto, which has them under tablecast/.
mqtt:
  - binary_sensor:
      name: My turn
      unique_id: tablecast_my_turn
      state_topic: tablecast/sessions/ann/status
      value_template: "{{ 'ON' if value in ('TURN', 'SNAP') else 'OFF' }}"
  - sensor:
      name: My score
      unique_id: tablecast_my_score
      state_topic: tablecast/sessions/ann/score
      value_template: "{{ value or None }}" # empty outside a game
  - button:
      name: Snap
      unique_id: tablecast_snap
      command_topic: tablecast/sessions/ann/command
      payload_press: SNAP
