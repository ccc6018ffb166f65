*** Settings ***
Library         fulmine.robot.Fulmine

Suite Setup     Start Stack


*** Test Cases ***
A Photo Of One Face Arrives As One Crop
    ${photo}=    Evaluate    str(fulmine.face.DEFAULT_PHOTO)    modules=fulmine.face
    Start Node    ${ELF}    input=${photo}
    Wait For Line    end of input; frames: 1, faces: 1
    Wait For Payload    face
    Wait For Exit
