"""The model-written content of the tests' course. `FakePredictor` looks for each concept's last word."""

SALT = "How do you get salt from sea water?"
SALT_CONCEPTS = {"The water evaporates": 2, "What is left forms crystals": 1}
MODEL_ANSWER = "Leave it in a shallow dish."
FIRE = "Name two things that a fire needs."
FIRE_CONCEPTS = {"It needs fuel": 1, "It needs oxygen": 1, "It needs heat": 1}

# An answer to each question, and the total that they earn.
PERFECT = ("It evaporates and leaves crystals.", "Both fuel and oxygen.")  # 100
PARTLY = ("It evaporates.", "Some fuel.")  # 54.17
WRONG = ("No idea.", "Luck.")  # 0

RUBRIC_FILE = """question_id,question,concept_id,concept,weight
q1,How do you get salt?,c1,The water evaporates,2
q1,How do you get salt?,c2,What is left forms crystals,1
q2,What does a fire need?,c1,It needs fuel,1
"""
ANSWERS_FILE = """answer_id,question_id,answer,learner,email
a1,q1,It evaporates.,Nia Okafor,nia@example.org
a2,q2,Some fuel.,Nia Okafor,
a3,q1,  You see crystals.,,
"""
