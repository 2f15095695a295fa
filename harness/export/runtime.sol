// What follows is the same in every exported test. It relies on the constants above it.
interface LockstepVm {
    struct Log {
        bytes32[] topics;
        bytes data;
        address emitter;
    }

    function chainId(uint256 id) external;
    function deal(address account, uint256 balance) external;
    function etch(address account, bytes calldata code) external;
    function getArtifactPathByCode(bytes calldata code) external view returns (string memory);
    function getCode(string calldata artifact) external view returns (bytes memory);
    function getLabel(address account) external view returns (string memory);
    function getRecordedLogs() external returns (Log[] memory);
    function indexOf(string calldata text, string calldata part) external pure returns (uint256);
    function label(address account, string calldata name) external;
    function prank(address sender, address origin) external;
    function recordLogs() external;
    function revertToStateAndDelete(uint256 snapshot) external returns (bool);
    function roll(uint256 blockNumber) external;
    function skip(bool skipped, string calldata reason) external;
    function snapshotState() external returns (uint256);
    function split(string calldata text, string calldata delimiter) external pure returns (string[] memory);
    function toString(bytes calldata value) external pure returns (string memory);
    function toString(uint256 value) external pure returns (string memory);
    function warp(uint256 timestamp) external;
}

// Calls, and failure messages that say which build is at fault and where.
abstract contract LockstepCalls {
    LockstepVm internal constant vm = LockstepVm(address(uint160(uint256(keccak256("hevm cheat code")))));
    // Enough for any getter or probe, yet a loop ends.
    uint256 private constant CALL_GAS = 200_000_000;

    struct Result {
        bool ok;
        bytes data;
        LockstepVm.Log[] logs;
    }

    string internal build;
    string private stage;
    mapping(string name => address) private accountsByName;

    // Also frees the memory that the function used, which a long trace would run out of.
    modifier during(string memory name) {
        string memory outer = stage;
        stage = name;
        uint256 free;
        assembly { free := mload(0x40) }
        _;
        assembly { mstore(0x40, free) }
        stage = outer;
    }

    modifier rolledBack() {
        uint256 snapshot = vm.snapshotState();
        _;
        vm.revertToStateAndDelete(snapshot);
    }

    function addAccount(address account, string memory name) internal {
        vm.label(account, name);
        accountsByName[name] = account;
    }

    // How probes refer to the world's accounts and contracts.
    function named(string memory name) internal view returns (address account) {
        account = accountsByName[name];
        if (account == address(0)) fail(string.concat("the world has no ", name));
    }

    function surprise(string memory name, Result memory result) internal view {
        fail(string.concat("when probed, ", name, " ", show(result)));
    }

    function fail(string memory what) internal view {
        revert(string.concat("[", build, "] ", stage, ": ", what));
    }

    function send(address from, address to, uint256 value, bytes memory data) internal returns (Result memory) {
        return send(from, to, value, CALL_GAS, data);
    }

    function send(address from, address to, uint256 value, uint256 gasLimit, bytes memory data)
        internal
        returns (Result memory)
    {
        return sendVia(from, from, to, value, gasLimit, data);
    }

    function sendVia(address origin, address from, address to, uint256 value, uint256 gasLimit, bytes memory data)
        internal
        returns (Result memory result)
    {
        vm.recordLogs();
        vm.prank(from, origin);
        (result.ok, result.data) = to.call{value: value, gas: gasLimit}(data);
        result.logs = vm.getRecordedLogs();
    }

    function ask(address to, bytes memory data) internal view returns (Result memory result) {
        (result.ok, result.data) = to.staticcall{gas: CALL_GAS}(data);
    }

    function slice(bytes memory data, uint256 start, uint256 end) internal pure returns (bytes memory part) {
        part = new bytes(end - start);
        for (uint256 i; i < part.length; ++i) part[i] = data[start + i];
    }

    // A selector if there is one, and then the words: small ones in decimal, and the others in hex.
    function show(bytes memory data) internal pure returns (string memory text) {
        uint256 head = data.length % 32;
        if (data.length > 1024) return string.concat(vm.toString(data.length), " bytes");
        text = string.concat(head == 0 ? "" : vm.toString(slice(data, 0, head)), "(");
        for (uint256 i = head; i < data.length; i += 32) {
            bytes memory word = slice(data, i, i + 32);
            uint256 number = abi.decode(word, (uint256));
            text = string.concat(text, i == head ? "" : ", ", number < 2 ** 128 ? vm.toString(number) : vm.toString(word));
        }
        return string.concat(text, ")");
    }

    function show(Result memory result) internal pure returns (string memory) {
        return string.concat(result.ok ? "returns " : "reverts ", show(result.data));
    }
}

// Finds the code to test, and deploys it.
abstract contract LockstepDeployment is LockstepCalls {
    bool internal isEmbedded;
    mapping(bytes32 codeHash => address) private libraries;
    mapping(address proxy => address) private beacons;
    mapping(address proxy => address) internal implementations;
    mapping(address proxy => address) internal nextImplementations;
    string private openImplementation;

    // Forge prints these with -vv.
    event log(string);

    function chooseBuild(string[] memory artifacts, bool mayTestEmbedded) internal {
        build = "the project's build";
        for (uint256 i; i < artifacts.length; ++i) {
            if (projectCode(artifacts[i]).length > 0) return;
        }
        if (!mayTestEmbedded) {
            fail("this project has none of the contracts. Name them in the _ARTIFACT constants, or export with --artifacts");
        }
        isEmbedded = true;
        build = "the EMBEDDED build, as this project has none of the contracts";
    }

    function codeOf(string memory artifact, function() returns (bytes memory) embedded)
        internal
        returns (bytes memory code)
    {
        code = projectCode(artifact);
        emit log(string.concat(artifact, code.length > 0 ? ": from this project" : ": EMBEDDED"));
        if (code.length > 0) return code;
        if (!isEmbedded) build = string.concat(build, ", embedded ", artifact);
        return embedded();
    }

    // No embedded copy may stand in for a contract that the trace is about.
    function requireOwn(string memory artifact) internal during("deployment") {
        if (isEmbedded || projectCode(artifact).length > 0) return;
        fail(string.concat("this project has no ", artifact, ". Name it in its _ARTIFACT constant"));
    }

    // Empty if the project has no such contract. Forge has linked the code, and deployed its libraries.
    function projectCode(string memory artifact) private view returns (bytes memory) {
        Result memory result = ask(address(vm), abi.encodeCall(vm.getCode, (artifact)));
        if (result.ok) {
            bytes memory code = abi.decode(result.data, (bytes));
            if (code.length == 0) fail(string.concat(artifact, " is an interface or an abstract contract"));
            // For a name that it did not just compile, forge reads whatever an earlier build left in out/.
            if (ask(address(vm), abi.encodeCall(vm.getArtifactPathByCode, (code))).ok) return code;
        } else {
            // Any other error, such as an ambiguous name, is no reason to fall back on an embedded copy.
            string memory reason = abi.decode(slice(result.data, 4, result.data.length), (string));
            if (!contains(reason, "no matching artifact") && !contains(reason, "not allowed to be accessed")) {
                fail(string.concat(artifact, ": ", reason, ". Name one contract in its _ARTIFACT constant"));
            }
        }
        // The file may have moved.
        string[] memory parts = vm.split(artifact, ":");
        return parts.length > 1 ? projectCode(parts[parts.length - 1]) : bytes("");
    }

    function contains(string memory text, string memory part) private pure returns (bool) {
        return vm.indexOf(text, part) != type(uint256).max;
    }

    function startChain(uint256 timestamp, uint256 blockNumber) internal {
        // PUSH0, PUSH0, PUSH0, MCOPY.
        if (!canCreate(hex"5f5f5f5e")) fail("the fixtures need evm_version cancun or later");
        vm.chainId(1);
        vm.warp(timestamp);
        vm.roll(blockNumber);
    }

    function link(bytes memory code, uint256 offset, bytes memory libraryCode) internal {
        bytes32 hash = keccak256(libraryCode);
        if (libraries[hash] == address(0)) libraries[hash] = create("a library", BUILDER, libraryCode);
        for (uint256 i; i < 20; ++i) code[offset + i] = bytes20(libraries[hash])[i];
    }

    // For a library whose address was compiled into the contracts that use it.
    function placeLibrary(address place, bytes memory code) internal {
        vm.etch(place, create("a library", BUILDER, code).code);
    }

    function deployAt(address place, address deployer, bytes memory code) internal {
        string memory name = vm.getLabel(place);
        if (create(name, deployer, code) != place) fail(string.concat(name, " is not at its address"));
    }

    function deployBehindProxy(address place, address deployer, bytes memory code, bytes memory initialization, bytes memory proxyCode)
        internal
    {
        deployAt(place, deployer, bytes.concat(proxyCode, abi.encode(implement(place, code), initialization)));
    }

    function deployBehindBeacon(
        address place,
        address deployer,
        bytes memory code,
        bytes memory initialization,
        bytes memory proxyCode,
        bytes memory beaconCode
    ) internal {
        beacons[place] = create("a beacon", BUILDER, bytes.concat(beaconCode, abi.encode(implement(place, code), BEACON_OWNER)));
        deployAt(place, deployer, bytes.concat(proxyCode, abi.encode(beacons[place], initialization)));
    }

    // Behind a beacon proxy, unless its constructor takes the initial values and so reverts without them.
    function deployInEitherStyle(
        address place,
        address deployer,
        bytes memory code,
        bytes memory initialization,
        bytes memory proxyCode,
        bytes memory beaconCode
    ) internal {
        if (canCreate(code)) deployBehindBeacon(place, deployer, code, initialization, proxyCode, beaconCode);
        else deployAt(place, deployer, bytes.concat(code, slice(initialization, 4, initialization.length)));
    }

    function implement(address place, bytes memory code) private returns (address) {
        return implementations[place] = create(vm.getLabel(place), BUILDER, code);
    }

    // A call that is part of the deployment.
    function configure(address from, address to, uint256 value, bytes memory data) internal {
        Result memory result = send(from, to, value, data);
        if (!result.ok) fail(string.concat("a call to ", vm.getLabel(to), " ", show(result)));
    }

    function prepareUpgrade(address place, bytes memory code) internal {
        nextImplementations[place] = create(string.concat(vm.getLabel(place), " upgrade implementation"), BUILDER, code);
    }

    // The calldata of a scheduled upgrade, and so its id, names the addresses that these had in the run.
    function expectUpgradeAt(address place, address beacon, address next) internal view {
        if (beacons[place] == beacon && nextImplementations[place] == next) return;
        fail("this build is deployed at other addresses than the one that the test was written for. Export it again");
    }

    function upgrade(address place) internal {
        Result memory result = send(BEACON_OWNER, beacons[place], 0, abi.encodeWithSignature("upgradeTo(address)", nextImplementations[place]));
        if (!result.ok) fail(string.concat("the beacon ", show(result)));
    }

    function tryToInitialize(string memory name, address implementation, bytes memory initialization) internal {
        if (implementation != address(0) && wouldSucceed(implementation, initialization)) openImplementation = name;
    }

    function wouldSucceed(address to, bytes memory data) private rolledBack returns (bool) {
        return send(OUTSIDER, to, 0, data).ok;
    }

    // Checked after the steps, so that it does not hide their failure.
    function expectLockedImplementations() internal during("deployment") {
        if (bytes(openImplementation).length > 0) fail(string.concat("anyone can initialize the ", openImplementation));
    }

    function create(string memory name, address from, bytes memory code) private returns (address created) {
        created = tryCreate(from, code);
        if (created == address(0)) fail(string.concat(name, " could not be deployed"));
    }

    function canCreate(bytes memory code) private rolledBack returns (bool) {
        return tryCreate(BUILDER, code) != address(0);
    }

    function tryCreate(address from, bytes memory code) private returns (address created) {
        vm.prank(from, from);
        assembly { created := create(0, add(code, 32), mload(code)) }
    }
}

// Makes calls from within a transaction, where their gas is exact and their origin is free.
abstract contract LockstepTransactions is LockstepDeployment {
    // The most gas that a transaction can have on Ethereum.
    uint256 internal constant TX_GAS = 2 ** 24;
    // What the EVM adds to the gas of a call with ether.
    uint256 private constant STIPEND = 2300;

    // A transaction's sender and origin are warm. What is read to warm them is stored, or the optimizer would drop it.
    uint256 private warmed;

    struct Call {
        address from;
        address to;
        uint256 value;
        uint256 leastGas;
        uint256 mostGas;
        bytes data;
    }

    function callOf(address from, address to, uint256 value, uint256 gasLimit, bytes memory data) internal pure returns (Call memory) {
        return Call(from, to, value, gasLimit, gasLimit, data);
    }

    function withGas(uint256 gasLimit, Call memory call) internal pure returns (Call memory) {
        call.leastGas = call.mostGas = gasLimit;
        return call;
    }

    // With little gas a call may fail, and what it needs changes with the code. So it gets more until it goes through.
    function withGasRisingFrom(uint256 gasLimit, Call memory call) internal pure returns (Call memory) {
        call.leastGas = gasLimit;
        return call;
    }

    function sendAlone(address origin, Call memory call) internal returns (Result memory) {
        Call[] memory calls = new Call[](1);
        calls[0] = call;
        return this.sendTogether(origin, calls)[0];
    }

    // Forge makes one transaction of each call that the test itself makes, such as one to this function.
    function sendTogether(address origin, Call[] memory calls) external returns (Result[] memory results) {
        results = new Result[](calls.length);
        for (uint256 i; i < calls.length; ++i) {
            Call memory call = calls[i];
            warmed = call.from.balance ^ origin.balance;
            for (uint256 gasLimit = call.leastGas;; gasLimit += gasLimit / 16 + 100) {
                if (gasLimit > call.mostGas && gasLimit > call.leastGas) gasLimit = call.mostGas;
                results[i] = attempt(origin, call, gasLimit);
                if (results[i].ok || gasLimit >= call.mostGas) break;
            }
        }
    }

    function attempt(address origin, Call memory call, uint256 gasLimit) private returns (Result memory) {
        if (call.value > 0) gasLimit -= gasLimit < STIPEND ? gasLimit : STIPEND;
        return sendVia(origin, call.from, call.to, call.value, gasLimit, call.data);
    }
}

// Compares what the contracts do with what the model expects.
abstract contract LockstepTest is LockstepTransactions {
    struct Outcome {
        bool ok;
        bytes data;
        string errorSignature;
    }

    struct Event {
        address emitter;
        string signature;
        bytes indexedArgs;
        bytes data;
        // It reports a call that reverted.
        bool followsRevert;
    }

    // The failing step has ended in a way that the config accepts, so what follows does not apply.
    bool internal hasEnded;
    // What the test's own steps assert is passed over when the rest of the starting state is checked.
    bool internal isCheckingRest;
    bool private hasStarted;
    mapping(string fact => bool) private isPassedOver;

    // What a call that has no rule changed when it broke a guarantee, and how what it changes now compares.
    bool private isComparingChanges;
    bool private hasOtherChange;
    string[] private changesThen;
    mapping(string fact => bool) private hasChangedThen;
    mapping(string fact => bool) private hasChangedNow;

    // One of the two tests runs, and the other is skipped. This one tests the project's own contracts.
    function test_projectBuild() external {
        vm.skip(isEmbedded, "this project has none of the contracts");
        runTest();
    }

    // This one tests the embedded copies, and only in a project that has none of the contracts.
    function test_embeddedBuild() external {
        vm.skip(!isEmbedded, "this project has its own contracts");
        runTest();
    }

    function runTrace() internal virtual;

    function runTest() private {
        hasStarted = true;
        runTrace();
        expectLockedImplementations();
    }

    function logged(address emitter, string memory signature, bytes memory indexedArgs, bytes memory data)
        internal
        pure
        returns (Event memory)
    {
        return Event(emitter, signature, indexedArgs, data, false);
    }

    function succeeds() internal pure returns (Outcome memory) {
        return answers("");
    }

    function answers(bytes memory data) internal pure returns (Outcome memory) {
        return Outcome(true, data, "");
    }

    function reverts(string memory signature, bytes memory args) internal pure returns (Outcome memory) {
        return Outcome(false, bytes.concat(bytes4(keccak256(bytes(signature))), args), signature);
    }

    function revertsWithData(bytes memory data) internal pure returns (Outcome memory) {
        return Outcome(false, data, "");
    }

    function expectOutcome(Result memory actual, Outcome memory expected) internal view {
        compare("outcome", actual, expected);
    }

    function expectView(string memory name, address to, bytes memory data, Outcome memory expected) internal {
        if (!isDue(name)) return;
        Result memory actual = ask(to, data);
        if (!isAsExpected(actual, expected) && !notesChange(name)) compare(name, actual, expected);
    }

    function expectCount(string memory name, uint256 actual, uint256 expected) internal {
        if (isDue(name) && actual != expected && !notesChange(name)) differ(name, vm.toString(expected), vm.toString(actual));
    }

    function changedThen(string memory fact) internal {
        changesThen.push(fact);
        hasChangedThen[fact] = true;
    }

    // `expectUnchanged` asserts all that is watched. Here, what differs is only noted.
    function expectOtherChanges(string memory guarantees, function() expectUnchanged) internal {
        isComparingChanges = true;
        expectUnchanged();
        isComparingChanges = false;
        if (hasOtherChange) return;
        string memory facts;
        for (uint256 i; i < changesThen.length; ++i) {
            if (!hasChangedNow[changesThen[i]]) return;
            facts = string.concat(facts, i == 0 ? "" : ", ", changesThen[i]);
        }
        fail(string.concat("the call succeeds and changes what it did when it broke ", guarantees, ": ", facts));
    }

    function notesChange(string memory fact) private returns (bool) {
        if (!isComparingChanges) return false;
        hasChangedNow[fact] = true;
        if (!hasChangedThen[fact]) hasOtherChange = true;
        return true;
    }

    function passOver(string memory fact) internal {
        isPassedOver[fact] = true;
    }

    function isDue(string memory fact) private returns (bool) {
        if (isCheckingRest) return !isPassedOver[fact];
        if (hasStarted) passOver(fact);
        return true;
    }

    function revertsWith(Result memory result, bytes memory start) internal pure returns (bool) {
        if (result.ok || result.data.length < start.length) return false;
        return start.length == 0 ? result.data.length == 0 : keccak256(slice(result.data, 0, start.length)) == keccak256(start);
    }

    // The next three take accepted differences out of the logs. `topics` has the first topic of each event that is
    // meant, and is empty if all of the emitter's are.
    function ignoreExtra(Result memory result, Event[] memory expected, address emitter, bytes memory topics) internal pure {
        (bool[] memory isExtra,) = unmatched(result.logs, rawLogs(expected), emitter, topics);
        LockstepVm.Log[] memory kept = result.logs;
        uint256 count;
        for (uint256 i; i < isExtra.length; ++i) {
            if (!isExtra[i]) kept[count++] = kept[i];
        }
        assembly { mstore(kept, count) }
    }

    function ignoreMissing(Result memory result, Event[] memory expected, address emitter, bytes memory topics) internal pure {
        (bool[] memory isMissing,) = unmatched(rawLogs(expected), result.logs, emitter, topics);
        uint256 count;
        for (uint256 i; i < isMissing.length; ++i) {
            if (!isMissing[i]) expected[count++] = expected[i];
        }
        assembly { mstore(expected, count) }
    }

    function ignoreChanged(Result memory result, Event[] memory expected, address emitter, bytes memory topics) internal pure {
        LockstepVm.Log[] memory model = rawLogs(expected);
        (bool[] memory isExtra, uint256 extras) = unmatched(result.logs, model, emitter, topics);
        (bool[] memory isMissing, uint256 missing) = unmatched(model, result.logs, emitter, topics);
        if (extras != missing) return;
        uint256 e;
        for (uint256 a; a < isExtra.length; ++a) {
            if (!isExtra[a]) continue;
            while (!isMissing[e]) ++e;
            result.logs[a] = model[e++];
        }
    }

    // Which of the logs that are meant have no equal among the others, each of which counts once.
    function unmatched(LockstepVm.Log[] memory logs, LockstepVm.Log[] memory others, address emitter, bytes memory topics)
        private
        pure
        returns (bool[] memory isUnmatched, uint256 count)
    {
        isUnmatched = new bool[](logs.length);
        bytes32[] memory left = new bytes32[](others.length);
        for (uint256 i; i < others.length; ++i) left[i] = hashOf(others[i]);
        for (uint256 i; i < logs.length; ++i) {
            if (logs[i].emitter != emitter || !isAmong(logs[i], topics) || takeOut(left, hashOf(logs[i]))) continue;
            isUnmatched[i] = true;
            ++count;
        }
    }

    function takeOut(bytes32[] memory hashes, bytes32 hash) private pure returns (bool) {
        for (uint256 i; i < hashes.length; ++i) {
            if (hashes[i] != hash) continue;
            delete hashes[i];
            return true;
        }
        return false;
    }

    // Zero stands for a log without topics.
    function isAmong(LockstepVm.Log memory entry, bytes memory topics) private pure returns (bool) {
        bytes32 topic = entry.topics.length > 0 ? entry.topics[0] : bytes32(0);
        for (uint256 i; i < topics.length; i += 32) {
            if (bytes32(slice(topics, i, i + 32)) == topic) return true;
        }
        return topics.length == 0;
    }

    // Forge also records the logs of a call that reverts, so logs are skipped just before a report of one.
    function expectLogs(Result memory result, Event[] memory expected) internal view {
        LockstepVm.Log[] memory actual = result.logs;
        LockstepVm.Log[] memory wanted = rawLogs(expected);
        uint256 e;
        uint256 a;
        // The latest report, and the first of the logs that it may yet stand for.
        uint256 report;
        uint256 retry;
        while (e < expected.length || a < actual.length) {
            if (e < expected.length && expected[e].followsRevert) (report, retry) = (e, a + 1);
            if (e < expected.length && a < actual.length && hashOf(actual[a]) == hashOf(wanted[e])) (e, a) = (e + 1, a + 1);
            else if (retry > 0 && retry < actual.length) (e, a) = (report, retry);
            else break;
        }
        if (e == expected.length && a == actual.length) return;
        string memory model = e < expected.length ? showEvent(expected[e]) : "none";
        differ(string.concat("log ", vm.toString(e + 1)), model, a < actual.length ? showLog(actual[a]) : "none");
    }

    function rawLogs(Event[] memory events) private pure returns (LockstepVm.Log[] memory logs) {
        logs = new LockstepVm.Log[](events.length);
        for (uint256 i; i < events.length; ++i) {
            bytes memory words = events[i].indexedArgs;
            bytes32[] memory topics = abi.decode(
                bytes.concat(abi.encode(32, words.length / 32 + 1, keccak256(bytes(events[i].signature))), words), (bytes32[])
            );
            logs[i] = LockstepVm.Log(topics, events[i].data, events[i].emitter);
        }
    }

    function hashOf(LockstepVm.Log memory entry) private pure returns (bytes32) {
        return keccak256(abi.encode(entry));
    }

    function showEvent(Event memory expected) private view returns (string memory) {
        bytes memory words = bytes.concat(keccak256(bytes(expected.signature)), expected.indexedArgs, expected.data);
        return string.concat(vm.getLabel(expected.emitter), " ", show(words), ", that is ", expected.signature);
    }

    function showLog(LockstepVm.Log memory actual) private view returns (string memory) {
        return string.concat(vm.getLabel(actual.emitter), " ", show(abi.encodePacked(actual.topics, actual.data)));
    }

    function isAsExpected(Result memory actual, Outcome memory expected) private pure returns (bool) {
        return actual.ok == expected.ok && keccak256(actual.data) == keccak256(expected.data);
    }

    function compare(string memory name, Result memory actual, Outcome memory expected) private view {
        if (isAsExpected(actual, expected)) return;
        string memory model = string.concat(expected.ok ? "returns " : "reverts ", show(expected.data));
        if (bytes(expected.errorSignature).length > 0) model = string.concat(model, ", that is ", expected.errorSignature);
        differ(name, model, show(actual));
    }

    function differ(string memory name, string memory model, string memory actual) private view {
        fail(string.concat(name, " differs. Model: ", model, ". Bytecode: ", actual));
    }
}
