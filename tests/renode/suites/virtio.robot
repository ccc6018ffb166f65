*** Settings ***
Documentation       The network card, with queues of four. It sends only ARP, which libslirp answers.
Resource            registers.resource
Test Setup          Create Card


*** Variables ***
${RX}               ${L2.base}
${TX}               ${L2.base + 0x1000}
${REQUEST}          ${L2.base + 0x2000}
${REPLY}            ${L2.base + 0x3000}
${STATUS}           ${VIRTIO.base + 0x70}
${NEXT}             ${1}
${WRITE}            ${2}
${INDIRECT}         ${4}
# Who has 10.0.2.2? Tell 10.0.2.15.
${ARP_REQUEST}      ffffffffffff525400123456080600010800060400015254001234560a00020f0000000000000a000202
${ARP_REPLY}        52540012345652550a00020208060001080006040002


*** Test Cases ***
Should Carry A Frame Each Way
    Offer    0    ${REPLY}    1526    ${WRITE}
    Ask For The Host
    Word Should Be    ${TX + 0x200}    0x10000
    Word Should Be    ${RX + 0x200}    0x10000
    Memory Should Be    ${REPLY + 12}    ${ARP_REPLY}
    Line Should Be    virtio    True
    Set Words    ${VIRTIO.base + 0x64}    1
    Line Should Be    virtio    False

Should Keep A Frame Until A Buffer Is Offered
    Ask For The Host
    Word Should Be    ${RX + 0x200}    0
    Offer    0    ${REPLY}    1526    ${WRITE}
    Memory Should Be    ${REPLY + 12}    ${ARP_REPLY}

Should Not Write Past A Short Buffer
    Offer    0    ${REPLY}    16    ${WRITE}
    Ask For The Host
    Word Should Be    ${REPLY + 16}    0
    Word Should Be    ${STATUS}    0x0f

Should Not Receive Into Flash
    Offer    0    ${FLASH.base}    1526    ${WRITE}
    Ask For The Host
    Word Should Be    ${STATUS}    0x4f
    Word Should Be    ${FLASH.base + 12}    0xffffffff

Should Ask For A Reset After A Bad Descriptor
    [Template]    Transmission Should Be Refused
    0    60    0
    ${VIRTIO.base}    60    0
    ${L2.end - 8}    60    0
    0xfffffff0    60    0
    ${REQUEST}    0xffffffff    0
    ${REQUEST}    0    ${NEXT}
    ${REQUEST}    60    ${{ $NEXT | 4 << 16 }}
    ${REQUEST}    60    ${WRITE}
    ${REQUEST}    16    ${INDIRECT}

Should Ask For A Reset After A Bad Queue
    [Template]    Queue Should Be Refused
    ${VIRTIO.base + 0x38}    0
    ${VIRTIO.base + 0x38}    0xffffffff
    ${VIRTIO.base + 0x84}    0xffffffff
    ${VIRTIO.base + 0x90}    0
    ${VIRTIO.base + 0xa0}    ${ROM.base}

Should Refuse Features That It Did Not Offer
    Set Words    ${STATUS}    0
    Set Words    ${VIRTIO.base + 0x20}    1
    Set Words    ${STATUS}    0x0b
    Word Should Be    ${STATUS}    0x03


*** Keywords ***
Create Card
    Create Board
    Start Driver

Start Driver
    Set Words    ${STATUS}    0
    FOR    ${number}    ${rings}    IN ENUMERATE    ${RX}    ${TX}
        Set Words    ${VIRTIO.base + 0x30}    ${number}
        Set Words    ${VIRTIO.base + 0x38}    4
        Set Words    ${VIRTIO.base + 0x80}    ${rings}
        Set Words    ${VIRTIO.base + 0x90}    ${rings + 0x100}
        Set Words    ${VIRTIO.base + 0xa0}    ${rings + 0x200}
        Set Words    ${VIRTIO.base + 0x44}    1
    END
    Set Words    ${STATUS}    0x0f

Offer
    [Documentation]    Makes descriptor 0 of a queue available.
    [Arguments]    ${queue}    ${address}    ${length}    ${flags}
    ${rings}=    Set Variable If    ${queue}    ${TX}    ${RX}
    Set Words    ${rings}    ${address}    0    ${length}    ${flags}
    Set Words    ${rings + 0x100}    0x10000    0
    Set Words    ${VIRTIO.base + 0x50}    ${queue}

Ask For The Host
    [Documentation]    In two descriptors: virtio's header, then the frame.
    Set Memory    ${REQUEST + 12}    ${ARP_REQUEST}
    Set Words    ${TX + 16}    ${REQUEST + 12}    0    42    0
    Offer    1    ${REQUEST}    12    ${{ $NEXT | 1 << 16 }}

Transmission Should Be Refused
    [Arguments]    ${address}    ${length}    ${flags}
    Start Driver
    Offer    1    ${address}    ${length}    ${flags}
    Word Should Be    ${STATUS}    0x4f

Queue Should Be Refused
    [Arguments]    ${register}    ${value}
    Start Driver
    Set Words    ${register}    ${value}
    Ask For The Host
    Word Should Be    ${STATUS}    0x4f
