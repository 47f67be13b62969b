"""The one fight: rules over plain combatants. Play takes them a step at a time, and a forecast to the end."""
